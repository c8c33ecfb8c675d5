// What hovering adds to a frame, in main-thread time, beside R3F's own events on the same scene and pointer path.
import { PickableScene, useHoverPick } from 'pickable-scene'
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
import type { Benchmark } from './measure.ts'

const [WIDTH, HEIGHT] = [480, 270]
const [WARM_FRAMES, FRAMES] = [10, 20]
/** More than the promises between a pick's timer and its listener. */
const MICROTASKS = 40

const requestFrame = window.requestAnimationFrame.bind(window)
const nextFrame = (): Promise<number> => new Promise(requestFrame)
let busy = 0
let waited = 0
let reads = 0

/** Counts the time spent in frame and timer callbacks, and in the promises that they settle. */
function countScheduledWork(): void {
  for (const name of ['requestAnimationFrame', 'setTimeout'] as const) {
    const schedule = window[name].bind(window) as (callback: FrameRequestCallback, delay?: number) => number
    async function counted(callback: FrameRequestCallback, time: number): Promise<void> {
      const start = performance.now()
      callback(time)
      for (let i = 0; i < MICROTASKS; i++) await Promise.resolve()
      busy += performance.now() - start
    }
    const wrapped = (callback: FrameRequestCallback, delay?: number): number =>
      schedule((time) => void counted(callback, time), delay)
    Object.assign(window, { [name]: wrapped })
  }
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
  '2,000 meshes'() {
    const geometry = new BoxGeometry(0.5, 0.5, 0.5)
    const meshes = scatter(2000).map((matrix) => {
      const mesh = new Mesh(geometry, material)
      mesh.applyMatrix4(matrix)
      return mesh
    })
    return new Group().add(...meshes)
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

async function run(content: ReactNode, meshEvents: 'raycast' | 'gpu', moving: boolean): Promise<Run> {
  const container = document.body.appendChild(document.createElement('div'))
  const root = createRoot(container)
  const canvas = await new Promise<HTMLCanvasElement>((resolve) =>
    root.render(
      <PickableScene
        meshEvents={meshEvents}
        style={{ width: WIDTH, height: HEIGHT }}
        camera={{ position: [0, 0, 16], fov: 50 }}
        gl={{ antialias: false }}
        onCreated={({ gl }) => resolve(gl.domElement)}
      >
        {content}
      </PickableScene>,
    ),
  )

  const gl = canvas.getContext('webgl2')!
  /** A software renderer queues frames up, so the clock is read only when it has drawn them all. */
  function whenDrawn(): number {
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
    return performance.now()
  }

  let first = 0
  for (let frame = -WARM_FRAMES; frame < FRAMES; frame++) {
    if (frame === 0) [first, busy, waited, reads] = [whenDrawn(), 0, 0, 0]
    if (moving || frame === -WARM_FRAMES) {
      // A task of its own, between frames, like real input.
      await new Promise((resume) => setTimeout(resume))
      const start = performance.now()
      const place = { clientX: WIDTH / 2 + 3 * frame, clientY: HEIGHT / 2 - 50 }
      canvas.dispatchEvent(new PointerEvent('pointermove', { ...place, bubbles: true }))
      busy += performance.now() - start
    }
    await nextFrame()
  }
  const interval = (whenDrawn() - first) / FRAMES
  const [work, wait, rate] = [(busy - waited) / FRAMES, waited / FRAMES, reads / FRAMES]
  root.unmount()
  container.remove()
  return { work, wait, rate, interval }
}

function Hover({ onMove }: { onMove: (hit: unknown) => void }): null {
  useHoverPick({ onMove })
  return null
}

const benchmark: Benchmark = async (report) => {
  countScheduledWork()
  countReadbackWaits()
  for (const [scene, create] of Object.entries(SCENES)) {
    const object = create()
    let hits = 0
    const count = (hit: unknown): void => void (hits += hit ? 1 : 0)
    const plain = <primitive object={object} />
    const hooked = [<group key="scene">{plain}</group>, <Hover key="hover" onMove={count} />]
    const handled = <group onPointerMove={count}>{plain}</group>

    await run(plain, 'raycast', true)
    const idle = await run(plain, 'raycast', true)
    const r3f = await run(handled, 'raycast', true)
    const cases = {
      'useHoverPick, moving': () => run(hooked, 'raycast', true),
      'GPU mesh events, moving': () => run(handled, 'gpu', true),
      'useHoverPick, still': () => run(hooked, 'raycast', false),
    }
    report({ name: `${scene}: script with no hover`, ours: idle.work })
    for (const [name, measure] of Object.entries(cases)) {
      hits = 0
      const { work, wait, rate, interval } = await measure()
      const moving = name.endsWith('moving')
      if (moving && hits === 0) throw new Error(`${scene}, ${name}: nothing was hovered.`)
      const peer = moving ? { name: "R3F's events", value: r3f.work } : { name: 'no hover', value: idle.work }
      report({ name: `${scene}: script, ${name}`, ours: work, peer })
      if (!moving) continue
      report({ name: `${scene}: picks, ${name}`, ours: rate, unit: 'a frame' })
      report({ name: `${scene}: readback wait, ${name}`, ours: wait })
      report({
        name: `${scene}: frame interval, ${name}`,
        ours: interval,
        peer: { name: 'no hover', value: idle.interval },
      })
    }
  }
}

export default benchmark
