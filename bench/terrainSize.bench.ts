import { createTerrain } from 'pickable-scene/core'
import { heapBytes, time, type Benchmark } from './measure.ts'
import { hills } from './terrain/hills.ts'
import { createStage } from './terrain/stage.ts'

const SIDE = 4097

const benchmark: Benchmark = async (report) => {
  const { renderer, scene, camera, frame } = createStage(1280, 720)
  // A phone's limit, which the grid is one over.
  renderer.capabilities.maxTextureSize = 4096
  const before = await heapBytes()
  const heightmap = hills(SIDE)
  const biomeMap = { width: SIDE, height: SIDE, data: new Uint16Array(SIDE * SIDE).map((_, i) => i >> 22) }
  const start = performance.now()
  const terrain = await createTerrain({ heightmap, biomeMap })
  report({ name: 'creating a 4097² terrain', ours: performance.now() - start })

  const viewFrom = (x: number, above: number, z: number): void => {
    camera.position.set(x, (terrain.heightAt(x, z) ?? 0) + above, z)
    camera.lookAt(0, 0, 0)
  }
  // A small terrain links the same programs. It stays in the scene, hidden, so that they are not freed.
  const small = await createTerrain({ heightmap: hills(33) })
  scene.add(small)
  viewFrom(0, 3000, 3500)
  report({ name: 'the first frame of a 33² terrain, which links the programs', ours: time(frame, 1, 0) })
  small.visible = false

  scene.add(terrain)
  const first = time(frame, 1, 0)
  const sharpening: number[] = []
  terrain.addEventListener('change', () => sharpening.push(time(frame, 1, 0)))
  // A terrain asks for each next frame within one animation frame, until it is sharp.
  for (let frames = -1; frames < sharpening.length;) {
    frames = sharpening.length
    for (let wait = 0; wait < 2; wait++) await new Promise(requestAnimationFrame)
  }
  const peer = { name: 'an idle frame', value: time(frame, 3, 0) }
  report({ name: 'the first frame at 4097², seen whole at 1280×720', ours: first, peer, goal: { cost: 3 } })
  report({
    name: `the longest of the ${sharpening.length} frames that sharpen it`,
    ours: Math.max(...sharpening),
    peer,
    goal: { cost: 3 },
  })

  const goal = { max: 999_999 }
  report({ name: 'seen whole', ours: renderer.info.render.triangles, unit: 'triangles', goal })
  viewFrom(2000, 30, 2000)
  frame()
  report({
    name: 'seen from the ground in a corner',
    ours: renderer.info.render.triangles,
    unit: 'triangles',
    goal,
  })
  const perCell = ((await heapBytes()) - before) / SIDE ** 2
  report({
    name: 'JS memory, with the given heights and biome map',
    ours: perCell,
    unit: 'bytes a cell',
    goal: { max: 16 },
  })
  for (const each of [terrain, small]) each.dispose()
}

export default benchmark
