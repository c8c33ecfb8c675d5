import { createTiledTerrain } from 'pickable-scene/core'
import { nextTask } from '../src/tasks/steps.ts'
import { heapBytes, type Benchmark } from './measure.ts'
import { hills } from './terrain/hills.ts'
import { createStage } from './terrain/stage.ts'
import { watchGpuBytes } from './tiles/gpuBytes.ts'

const MEMORY_LIMIT = 32e6

/** The longest that the page waits for its turn until `work` is done. */
async function longestTask(work: Promise<void>): Promise<number> {
  const progress = { isDone: false, longest: 0 }
  void work.then(() => (progress.isDone = true))
  while (!progress.isDone) {
    const start = performance.now()
    await nextTask()
    progress.longest = Math.max(progress.longest, performance.now() - start)
  }
  return progress.longest
}

/**
 * Flies over 1,000 tiles of 65² samples, and looks 40° to one side and the other in turns. The canvas is small,
 * since a software renderer would take minutes.
 */
const benchmark: Benchmark = async (report) => {
  const gpuBytes = watchGpuBytes()
  const { renderer, scene, camera, frame } = createStage(96, 54)
  const gl = renderer.getContext()
  const { data } = hills(65)
  const heapAtStart = await heapBytes()
  let made = 0
  const terrain = createTiledTerrain({
    tiles: () => data.map((height, i) => (i === 0 ? ++made % 2 : height / 20)),
    samples: 65,
    tileSize: 64,
    cellPixels: 0.5,
    memoryLimit: MEMORY_LIMIT,
    textures: { green: { color: 'green' } },
    biomes: { 0: { altitude: [{ texture: 'green' }] } },
  })
  scene.add(terrain)
  Object.assign(camera, { far: 1000 }).updateProjectionMatrix()
  camera.position.y = 60
  camera.lookAt(100, 0, 0)
  frame()
  await terrain.settled()
  frame()

  const most = { task: 0, render: 0, counted: 0, gpu: 0 }
  const held: { heap: number; gpu: number }[] = []
  let steps = 0
  for (const tiles of [500, 1000]) {
    for (let count = made; count < tiles; count = made) {
      camera.position.x += 50
      camera.lookAt(camera.position.x + 100, 0, 84 * Math.sin((steps++ * Math.PI) / 2))
      const start = performance.now()
      renderer.render(scene, camera)
      most.render = Math.max(most.render, performance.now() - start)
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
      most.task = Math.max(most.task, await longestTask(terrain.settled()))
      most.counted = Math.max(most.counted, terrain.memoryUsed / 1e6)
      most.gpu = Math.max(most.gpu, gpuBytes() / 1e6)
    }
    held.push({ heap: ((await heapBytes()) - heapAtStart) / 1e6, gpu: most.gpu })
  }
  report({ name: 'the longest task between frames', ours: most.task, goal: { max: 50 } })
  report({ name: 'the longest call of render', ours: most.render, goal: { max: 50 } })
  const withinLimit = { unit: 'MB', goal: { max: MEMORY_LIMIT / 1e6 } }
  report({ name: 'the most that memoryUsed said', ours: most.counted, ...withinLimit })
  report({ name: 'JS heap and GPU memory together', ours: held[1].heap + held[1].gpu, ...withinLimit })
  for (const [kind, name] of [
    ['heap', 'JS heap'],
    ['gpu', 'the most GPU memory'],
  ] as const) {
    const peer = { name: 'after 500', value: held[0][kind] }
    report({ name: `${name} after 1,000 tiles`, ours: held[1][kind], unit: 'MB', peer, goal: { cost: 1.15 } })
  }
  terrain.dispose()
}

export default benchmark
