import { createTerrain } from 'pickable-scene/core'
import { timeInTurns, type Benchmark } from './measure.ts'
import { dabber } from './terrain/dabber.ts'
import { hills } from './terrain/hills.ts'
import { createStage } from './terrain/stage.ts'

/** Dabs in one timed turn, since a single one is too short for the clock. */
const DABS = 40

/** The bytes that `work` hands to the GPU. */
function uploadedBy(gl: WebGLRenderingContext | WebGL2RenderingContext, work: () => void): number {
  const names = ['texImage2D', 'texImage3D', 'texSubImage2D', 'texSubImage3D', 'bufferData', 'bufferSubData']
  let bytes = 0
  for (const name of names) {
    const upload = Reflect.get(gl, name) as (...args: unknown[]) => void
    Reflect.set(gl, name, (...args: unknown[]) => {
      bytes += args.find((argument) => ArrayBuffer.isView(argument))?.byteLength ?? 0
      upload.apply(gl, args)
    })
  }
  work()
  for (const name of names) Reflect.deleteProperty(gl, name)
  return bytes
}

const benchmark: Benchmark = async (report) => {
  const [small, large] = [
    await createTerrain({ heightmap: hills(513) }),
    await createTerrain({ heightmap: hills(4097) }),
  ]
  const strokes = [dabber(small, 8), dabber(large, 8), dabber(large, 32)].map((dab) => () => {
    for (let i = 0; i < DABS; i++) dab()
  })
  const [onSmall, onLarge, wide] = timeInTurns(strokes, 21, 5).map((ms) => (1000 * ms) / DABS)
  const unit = 'µs'
  report({
    name: 'a dab of radius 8 at 4097²',
    ours: onLarge,
    unit,
    peer: { name: 'at 513²', value: onSmall },
    goal: { cost: 1.5 },
  })
  report({
    name: 'a dab of 16 times the area',
    ours: wide,
    unit,
    peer: { name: 'radius 8', value: onLarge },
    goal: { cost: 16 },
  })

  const terrain = await createTerrain({ heightmap: hills(2049) })
  const { renderer, scene, camera, frame } = createStage(640, 360)
  const centre = terrain.heightAt(0, 0) ?? 0
  camera.position.set(0, centre + 150, 200)
  camera.lookAt(0, centre, 0)
  scene.add(terrain)
  frame()
  await terrain.settled()
  const dab = dabber(terrain, 8)
  const dabAndFrame = (): void => {
    dab()
    frame()
  }
  const [ours, value] = timeInTurns([dabAndFrame, frame], 11, 2)
  const name = 'a dab of radius 8 at 2049² and its 640×360 frame'
  report({ name, ours, peer: { name: 'an idle frame', value }, goal: { cost: 1.3 } })
  const uploaded = uploadedBy(renderer.getContext(), dabAndFrame) / 1000
  report({ name: 'what they upload', ours: uploaded, unit: 'kB', goal: { max: 64 } })
  for (const each of [small, large, terrain]) each.dispose()
}

export default benchmark
