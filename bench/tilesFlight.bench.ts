import { createTiledTerrain } from 'pickable-scene/core'
import { nextTask } from '../src/tasks/steps.ts'
import { heapBytes, type Benchmark } from './measure.ts'
import { hills } from './terrain/hills.ts'
import { createStage } from './terrain/stage.ts'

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

/** Flies over 1,000 tiles of 65² samples. The canvas is small, since a software renderer would take minutes. */
const benchmark: Benchmark = async (report) => {
  const { renderer, scene, camera, frame } = createStage(96, 54)
  const gl = renderer.getContext()
  const { data } = hills(65)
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

  const most = { task: 0, render: 0, bytes: 0 }
  const held: { heap: number; textures: number }[] = []
  for (const tiles of [500, 1000]) {
    for (let count = made; count < tiles; count = made) {
      camera.position.x += 50
      const start = performance.now()
      renderer.render(scene, camera)
      most.render = Math.max(most.render, performance.now() - start)
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
      most.task = Math.max(most.task, await longestTask(terrain.settled()))
      most.bytes = Math.max(most.bytes, terrain.memoryUsed)
    }
    held.push({ heap: (await heapBytes()) / 1e6, textures: renderer.info.memory.textures })
  }
  report({ name: 'the longest task between frames', ours: most.task, goal: { max: 50 } })
  report({ name: 'the longest call of render', ours: most.render, goal: { max: 50 } })
  report({
    name: 'the most that tiles held',
    ours: most.bytes / 1e6,
    unit: 'MB',
    goal: { max: MEMORY_LIMIT / 1e6 },
  })
  for (const [name, unit] of [
    ['heap', 'MB'],
    ['textures', 'textures'],
  ] as const) {
    const peer = { name: 'after 500', value: held[0][name] }
    report({ name: `${name} after 1,000 tiles`, ours: held[1][name], unit, peer, goal: { cost: 1.15 } })
  }
  terrain.dispose()
}

export default benchmark
