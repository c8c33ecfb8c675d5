import { createTerrain, scatter } from 'pickable-scene/core'
import { Mesh, Raycaster, Vector3, type Object3D } from 'three'
import { MeshBVH, SAH, acceleratedRaycast } from 'three-mesh-bvh'
import { findBorders } from '../src/terrain/rules/borders.ts'
import { runNow } from '../src/tasks/steps.ts'
import { cobbles, hash } from '../stories/terrain/noise.ts'
import { timeInTurns, type Benchmark, type Row } from './measure.ts'
import { hills } from './terrain/hills.ts'
import { plainGeometry } from './terrain/plainMesh.ts'

function timeFilter(name: string, idAt: (x: number, z: number) => number): Row {
  const data = Uint16Array.from({ length: 512 * 512 }, (_, i) => 15 * idAt(i & 511, i >> 9))
  const [wide, narrow] = timeInTurns(
    [32, 4].map((radius) => () => runNow(findBorders({ width: 512, height: 512, data }, radius))),
    11,
  )
  return {
    name: `histogram filter at radius 32, 512², 15 ids ${name}`,
    ours: wide,
    peer: { name: 'radius 4', value: narrow },
    goal: { cost: 2 },
  }
}

const benchmark: Benchmark = async (report) => {
  report(timeFilter('in 36 regions', (x, z) => cobbles(x / 512, z / 512, 6, 6, 1)[1]))
  report(timeFilter('in 400 regions', (x, z) => cobbles(x / 512, z / 512, 20, 20, 1)[1]))
  report(timeFilter('at random', (x, z) => hash(x, z, 1)))

  const heightmap = hills(513)
  const terrain = await createTerrain({ heightmap })
  const mesh = new Mesh(plainGeometry(heightmap))
  Object.assign(mesh.geometry, { boundsTree: new MeshBVH(mesh.geometry, { strategy: SAH }) })
  mesh.raycast = acceleratedRaycast
  const over = (ray: number, end: number, above: number): Vector3 => {
    const [x, z] = [0, 1].map((axis) => (hash(ray, axis, end) - 0.5) * 500)
    return new Vector3(x, (terrain.sample(x, z)?.altitude ?? 0) + above, z)
  }
  for (const [kind, above, firstHitOnly] of [
    ['from above, nearest', 400, true],
    ['grazing, nearest', 8, true],
    ['grazing, all', 8, false],
  ] as const) {
    const rays = Array.from({ length: 2000 }, (_, i) => {
      const origin = over(i, 0, above)
      return Object.assign(new Raycaster(origin, over(i, 1, 0).sub(origin).normalize()), { firstHitOnly })
    })
    const cast = (object: Object3D): number[] =>
      rays.map((ray) => ray.intersectObject(object, false)[0]?.distance ?? 0)
    const expected = cast(mesh)
    const wrong = cast(terrain).filter((distance, i) => Math.abs(distance - expected[i]) > 1e-3)
    if (wrong.length > 0) throw new Error(`${wrong.length} rays disagree with three-mesh-bvh.`)
    const [ours, value] = timeInTurns([() => cast(terrain), () => cast(mesh)], 31).map(
      (ms) => (1000 * ms) / rays.length,
    )
    report({
      name: `a ray on 524,288 triangles, ${kind}`,
      ours,
      unit: 'µs',
      peer: { name: 'three-mesh-bvh', value },
      goal: { cost: 1 },
    })
  }
  // A sum keeps the calls from being optimized away.
  let sum = 0
  const [ours, value] = timeInTurns([
    () => {
      for (let i = 0; i < 1000; i++) sum += terrain.heightAt(i / 5, i / 7) ?? 0
    },
    () => {
      for (let i = 0; i < 1000; i++) sum -= terrain.sample(i / 5, i / 7)?.altitude ?? 0
    },
  ])
  if (Math.abs(sum) > 1e-3) throw new Error('heightAt() and sample() disagree.')
  report({ name: 'heightAt()', ours, unit: 'µs', peer: { name: 'sample()', value }, goal: { speedup: 10 } })

  const [few, many] = [1.22, 0.385].map((spacing) => {
    const [ms] = timeInTurns([() => scatter(terrain, { spacing })], 3, 1)
    return (1000 * ms) / scatter(terrain, { spacing }).length
  })
  report({
    name: 'scatter(), each of a million points',
    ours: many,
    unit: 'µs',
    peer: { name: 'each of 100,000', value: few },
    goal: { cost: 1.5 },
  })
}

export default benchmark
