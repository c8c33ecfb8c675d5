import { createTerrain } from 'pickable-scene/core'
import { PerspectiveCamera, Scene, WebGLRenderer } from 'three'
import type { Benchmark } from './measure.ts'
import { hills } from './terrain/hills.ts'

const SIDE = 4097

async function heapBytes(): Promise<number> {
  for (let round = 0; round < 3; round++) {
    globalThis.gc?.()
    await new Promise(requestAnimationFrame)
  }
  return (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize
}

const benchmark: Benchmark = async (report) => {
  const renderer = new WebGLRenderer()
  renderer.setSize(1280, 720)
  const gl = renderer.getContext()
  const before = await heapBytes()
  const heightmap = hills(SIDE)
  const biomeMap = { width: SIDE, height: SIDE, data: new Uint16Array(SIDE * SIDE).map((_, i) => i >> 22) }
  let start = performance.now()
  const terrain = await createTerrain({ heightmap, biomeMap })
  report({ name: 'creating a 4097² terrain', ours: performance.now() - start })

  const scene = new Scene().add(terrain)
  const camera = new PerspectiveCamera(60, 1280 / 720, 1, 20_000)
  const triangles = (x: number, above: number, z: number): number => {
    camera.position.set(x, (terrain.sample(x, z)?.altitude ?? 0) + above, z)
    camera.lookAt(0, 0, 0)
    renderer.render(scene, camera)
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
    return renderer.info.render.triangles
  }
  start = performance.now()
  const afar = triangles(0, 3000, 3500)
  report({ name: 'its first frame, with compiling and baking', ours: performance.now() - start })
  const goal = { max: 999_999 }
  report({ name: 'seen whole at 1280×720', ours: afar, unit: 'triangles', goal })
  report({
    name: 'seen from the ground in a corner',
    ours: triangles(2000, 30, 2000),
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
  terrain.dispose()
}

export default benchmark
