import { createPicker as createWebGLPicker, type Picker } from 'pickable-scene/core'
import { createPicker } from 'pickable-scene/webgpu/core'
import { Raycaster, RenderTarget, Scene, Vector2, type Camera, type Intersection } from 'three'
import { WebGPURenderer } from 'three/webgpu'
import { awaitInTurns, time, type Benchmark } from './measure.ts'
import { createStage, HEIGHT, WIDTH } from './picking/boxes.ts'
import { instancedBoxes } from './raysScenes.ts'

const DEPTH = 10
const PIXELS = 5
const ROUNDS = 51
const WARMUPS = 100

type Pixel = [x: number, y: number]

const instancesOf = (hits: Intersection[]): string =>
  String([...new Set(hits.map((hit) => hit.instanceId))].slice(0, DEPTH))

/** A scene of boxes, with pixels that are full of hits and beside no edge, and what the Raycaster finds there. */
interface Case {
  scene: Scene
  pixels: Pixel[]
  expected: string[]
  raycasterMs: number
}

async function createCase(count: number, stage: ReturnType<typeof createStage>): Promise<Case> {
  const scene = new Scene().add(instancedBoxes(count))
  scene.updateMatrixWorld()
  const picker = createWebGLPicker({ ...stage, scene })
  await picker.prepare()
  const pixels: Pixel[] = []
  for (let step = 0; pixels.length < PIXELS; step++) {
    const [x, y] = [WIDTH / 2 - 20 + ((step * 7) % 41), HEIGHT / 2 - 20 + ((step * 11) % 37)]
    const { hits } = picker.pickSync({ x, y, depth: DEPTH, engine: 'cpu' })
    const isClear = hits.every(({ uv }) => uv && Math.max(Math.abs(uv.x - 0.5), Math.abs(uv.y - 0.5)) < 0.47)
    if (hits.length === DEPTH && isClear) pixels.push([x, y])
  }
  picker.dispose()
  const expected: string[] = []
  const raycasterMs = time((at) => (expected[at] = raycast(scene, stage.camera, pixels[at])), PIXELS, 1)
  return { scene, pixels, expected, raycasterMs }
}

function raycast(scene: Scene, camera: Camera, [x, y]: Pixel): string {
  const raycaster = new Raycaster()
  raycaster.setFromCamera(new Vector2((2 * x + 1) / WIDTH - 1, 1 - (2 * y + 1) / HEIGHT), camera)
  return instancesOf(raycaster.intersectObject(scene))
}

/** One pick until it resolves. It must agree with the Raycaster, in one pass and one readback. */
function pickIn(picker: Picker, { pixels, expected }: Case): (round: number) => Promise<void> {
  return async (round) => {
    const [x, y] = pixels[round % PIXELS]
    const { hits, stats } = await picker.pick({ x, y, depth: DEPTH })
    if (instancesOf(hits) !== expected[round % PIXELS])
      throw new Error(`The pick gave ${instancesOf(hits)}, not ${expected[round % PIXELS]}.`)
    if (stats.passes !== 1 || stats.readbacks !== 1) throw new Error(`It took ${JSON.stringify(stats)}.`)
  }
}

const benchmark: Benchmark = async (report) => {
  const stage = createStage()
  const [few, many] = [await createCase(1e4, stage), await createCase(1e6, stage)]
  const onWebGL = createWebGLPicker({ ...stage, scene: few.scene })

  for (const forceWebGL of [false, true]) {
    const renderer = await new WebGPURenderer({ forceWebGL }).init()
    if ('isWebGPUBackend' in renderer.backend === forceWebGL) throw new Error('This browser has no WebGPU.')
    renderer.setSize(WIDTH, HEIGHT)
    const pickers = [few, many].map(({ scene }) => createPicker({ renderer, scene, camera: stage.camera }))
    for (const picker of pickers) await picker.prepare()
    const pixel = new RenderTarget(1, 1)
    renderer.initRenderTarget(pixel)

    const [empty, ours, amongMany, ofWebGL] = await awaitInTurns(
      [
        () => renderer.readRenderTargetPixelsAsync(pixel, 0, 0, 1, 1),
        pickIn(pickers[0], few),
        pickIn(pickers[1], many),
        pickIn(onWebGL, few),
      ],
      ROUNDS,
      WARMUPS,
    )
    const on = forceWebGL ? 'forceWebGL' : 'WebGPU'
    const name = `${on}, 10,000 instances`
    report({ name, ours, peer: { name: 'an empty readback', value: empty }, goal: { cost: 4 } })
    report({ name, ours, peer: { name: 'Raycaster', value: few.raycasterMs } })
    report({ name, ours, peer: { name: 'pick on WebGLRenderer', value: ofWebGL } })
    const row = { name: `${on}, 1M instances`, ours: amongMany }
    report({ ...row, peer: { name: '10,000 instances', value: ours }, goal: { cost: 2 } })
    report({ ...row, peer: { name: 'Raycaster', value: many.raycasterMs } })
    for (const picker of pickers) picker.dispose()
    await renderer.dispose()
  }
}

export default benchmark
