// What hovering adds to a frame's script and to the interval between frames, beside R3F's own events
// on the same scene and pointer path.
import { PickableScene, setPickOptions, useHoverPick } from 'pickable-scene'
import type { ReactNode } from 'react'
import { createRoot } from 'react-dom/client'
import {
  BoxGeometry,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  TorusKnotGeometry,
} from 'three'
import type { Object3D } from 'three'
import { median, type Benchmark, type Row } from './measure.ts'

const [WIDTH, HEIGHT] = [480, 270]
const [ROUNDS, WARM_FRAMES, FRAMES] = [3, 2, 8]
const WARM_UP_MS = 700
/** More than the promises between a pick's timer and its listener. */
const MICROTASKS = 40

const requestFrame = window.requestAnimationFrame.bind(window)
const nextFrame = (): Promise<number> => new Promise(requestFrame)
let busy = 0
let waited = 0
let reads = 0

/** Counts the time of a callback, and of the promises that it settles. */
function counted<Argument>(callback: (argument: Argument) => void): (argument: Argument) => void {
  async function count(argument: Argument): Promise<void> {
    const start = performance.now()
    callback(argument)
    for (let i = 0; i < MICROTASKS; i++) await Promise.resolve()
    busy += performance.now() - start
  }
  return (argument) => void count(argument)
}

/** Counts what runs in frames, timers and messages, which is all that picks schedule. */
function countScheduledWork(): void {
  for (const name of ['requestAnimationFrame', 'setTimeout'] as const) {
    const schedule = window[name].bind(window) as (callback: FrameRequestCallback, delay?: number) => number
    const wrapped = (callback: FrameRequestCallback, delay?: number): number =>
      schedule(counted(callback), delay)
    Object.assign(window, { [name]: wrapped })
  }
  Object.defineProperty(MessagePort.prototype, 'onmessage', {
    set(this: MessagePort, listener: (event: MessageEvent) => void) {
      this.addEventListener('message', counted(listener))
      this.start()
    },
  })
}

/** Chromium reads a buffer by a round trip to its GPU process, which waits behind the frames queued there. */
function countReadbackWaits(): void {
  const context = WebGL2RenderingContext.prototype
  const read = Reflect.get(context, 'getBufferSubData')
  context.getBufferSubData = function (...args) {
    const start = performance.now()
    read.apply(this, args)
    waited += performance.now() - start
    reads++
  }
}

function scatter(count: number): Matrix4[] {
  MathUtils.seededRandom(1)
  const random = (): number => (MathUtils.seededRandom() - 0.5) * 10
  return Array.from({ length: count }, () => new Matrix4().makeTranslation(random(), random(), random()))
}

const material = new MeshBasicMaterial()

const SCENES: Record<string, () => Object3D> = {
  '10,000 instances'() {
    const mesh = new InstancedMesh(new BoxGeometry(0.3, 0.3, 0.3), material, 10_000)
    scatter(mesh.count).forEach((matrix, i) => mesh.setMatrixAt(i, matrix))
    return mesh
  },
  '2,000 rigid meshes'() {
    const geometry = new BoxGeometry(0.5, 0.5, 0.5)
    const meshes = scatter(2000).map((matrix) => {
      const mesh = new Mesh(geometry, material)
      mesh.applyMatrix4(matrix)
      return mesh
    })
    const model = new Group().add(...meshes)
    setPickOptions(model, { rigid: true })
    return model
  },
  '200,000 triangles': () => new Mesh(new TorusKnotGeometry(3, 1.6, 1000, 100), material),
}

interface Run {
  /** Milliseconds of script a frame. */
  work: number
  /** Milliseconds a frame that the main thread waits for a readback. */
  wait: number
  /** Readbacks a frame. Under 1, a GPU that had fallen behind made moves merge. */
  rate: number
  /** Milliseconds from one frame to the next. */
  interval: number
}

interface Case {
  /** What listens to the pointer. */
  listener: 'none' | 'hook' | 'raycast' | 'gpu'
  moving: boolean
}

const CASES = {
  'no hover': { listener: 'none', moving: true },
  "R3F's events": { listener: 'raycast', moving: true },
  useHoverPick: { listener: 'hook', moving: true },
  'GPU mesh events': { listener: 'gpu', moving: true },
  'a still pointer': { listener: 'hook', moving: false },
} satisfies Record<string, Case>

type CaseName = keyof typeof CASES

let hovered = 0
const countHit = (hit: unknown): void => void (hovered += hit ? 1 : 0)

function Hover(): null {
  useHoverPick({ onMove: countHit })
  return null
}

interface SceneProps extends Pick<Case, 'listener'> {
  object: Object3D
  paused?: boolean
}

function Scene({ object, listener, paused }: SceneProps): ReactNode {
  return (
    <PickableScene
      meshEvents={listener === 'gpu' ? 'gpu' : 'raycast'}
      frameloop={paused ? 'demand' : 'always'}
      style={{ width: WIDTH, height: HEIGHT }}
      camera={{ position: [0, 0, 16], fov: 50 }}
      gl={{ antialias: false }}
    >
      <group {...((listener === 'gpu' || listener === 'raycast') && { onPointerMove: countHit })}>
        <primitive object={object} />
      </group>
      {listener === 'hook' && <Hover />}
    </PickableScene>
  )
}

/** A software renderer queues frames up, so the clock is read only when it has drawn them all. */
function whenDrawn(canvas: HTMLCanvasElement): number {
  const gl = canvas.getContext('webgl2')!
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  return performance.now()
}

/** Called right after a frame, with no timer between, so that there is exactly one move for each frame. */
function movePointer(canvas: HTMLCanvasElement, step: number): void {
  const start = performance.now()
  const place = { clientX: WIDTH / 2 + 5 * step, clientY: HEIGHT / 2 - 50 }
  canvas.dispatchEvent(new PointerEvent('pointermove', { ...place, bubbles: true }))
  busy += performance.now() - start
}

/** Moves with nothing drawn, which is quick, so that each case's code is compiled before it is timed. */
async function warmUp(canvas: HTMLCanvasElement): Promise<void> {
  const end = performance.now() + WARM_UP_MS
  for (let step = 0; performance.now() < end; step++) {
    movePointer(canvas, step % FRAMES)
    await nextFrame()
  }
}

async function run(canvas: HTMLCanvasElement, moving: boolean): Promise<Run> {
  let first = 0
  for (let frame = -WARM_FRAMES; frame < FRAMES; frame++) {
    if (frame === 0) [first, busy, waited, reads] = [whenDrawn(canvas), 0, 0, 0]
    if (moving || frame === -WARM_FRAMES) movePointer(canvas, frame)
    await nextFrame()
  }
  const interval = (whenDrawn(canvas) - first) / FRAMES
  return { work: (busy - waited) / FRAMES, wait: waited / FRAMES, rate: reads / FRAMES, interval }
}

/** The cases take turns on one canvas, so that drift falls on all alike. Returns a reader of their medians. */
async function measure(
  scene: string,
  object: Object3D,
): Promise<(name: CaseName, field: keyof Run) => number> {
  const container = document.body.appendChild(document.createElement('div'))
  const root = createRoot(container)
  root.render(<Scene object={object} listener="none" />)
  while (!container.querySelector('canvas[data-engine]')) await nextFrame()
  const canvas = container.querySelector('canvas')!
  const runs: [CaseName, Run][] = []

  for (const listener of ['raycast', 'hook', 'gpu'] as const) {
    root.render(<Scene object={object} listener={listener} paused />)
    await warmUp(canvas)
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { listener, moving }] of Object.entries(CASES)) {
      root.render(<Scene object={object} listener={listener} />)
      hovered = 0
      runs.push([name as CaseName, await run(canvas, moving)])
      if (listener !== 'none' && moving && hovered === 0)
        throw new Error(`${scene}, ${name}: nothing was hovered.`)
    }
  }
  root.unmount()
  container.remove()
  return (name, field) => median(runs.filter(([of]) => of === name).map(([, result]) => result[field]))
}

const benchmark: Benchmark = async (report) => {
  countScheduledWork()
  countReadbackWaits()
  for (const [scene, create] of Object.entries(SCENES)) {
    const figure = await measure(scene, create())
    const peer = (name: CaseName, field: keyof Run): Row['peer'] => ({ name, value: figure(name, field) })
    report({
      name: `${scene}: script, a still pointer`,
      ours: figure('a still pointer', 'work'),
      peer: peer('no hover', 'work'),
    })
    // Among separate meshes, drawing is nearly all of the script, and its noise hides what either side adds.
    const goal = scene.includes('meshes') ? undefined : { cost: 1 }
    for (const name of ['useHoverPick', 'GPU mesh events'] as const) {
      report({
        name: `${scene}: script, ${name}`,
        ours: figure(name, 'work'),
        peer: peer("R3F's events", 'work'),
        goal,
      })
      report({ name: `${scene}: picks, ${name}`, ours: figure(name, 'rate'), unit: 'a frame' })
      report({ name: `${scene}: readback wait, ${name}`, ours: figure(name, 'wait') })
      report({
        name: `${scene}: frame interval, ${name}`,
        ours: figure(name, 'interval'),
        peer: peer('no hover', 'interval'),
      })
    }
    report({
      name: `${scene}: frame interval, R3F's events`,
      ours: figure("R3F's events", 'interval'),
      peer: peer('no hover', 'interval'),
    })
  }
}

export default benchmark
