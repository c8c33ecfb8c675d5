import { raycastAll, raycastAny, raycastNearest } from 'pickable-scene/core'
import { FrontSide, type Intersection, type Object3D, type Raycaster } from 'three'
import { MeshBVH, ObjectBVH, SAH } from 'three-mesh-bvh'
import { prepareIndexes } from '../src/scene/prepareIndexes.ts'
import { timeInTurns, type Benchmark, type Row } from './measure.ts'
import { denseKnot, instancedBoxes, raysInto, separateBoxes, separateSpheres } from './raysScenes.ts'

interface Contest {
  name: string
  root: Object3D
  rays: number
  peerName: string
  peer: (raycaster: Raycaster) => Intersection | null | undefined
  goal?: Row['goal']
}

async function compare(report: (row: Row) => void, contest: Contest): Promise<void> {
  const { name, root, peerName, peer, goal } = contest
  const rays = raysInto(contest.rays)
  await prepareIndexes(root)
  for (const ray of rays) {
    const [ours, theirs] = [raycastNearest(ray, root), peer(ray)].map((hit) => hit?.distance ?? -1)
    if (Math.abs(ours - theirs) > 1e-6 || raycastAny(ray, root) !== ours >= 0) {
      throw new Error(`${name}: we hit at ${ours}, ${peerName} at ${theirs}.`)
    }
  }
  const queries = [raycastNearest, raycastAny, raycastAll, peer]
  const [nearest, any, all, theirs] = timeInTurns(
    queries.map((query) => () => rays.forEach((ray) => query(ray, root))),
    31,
    3,
    1,
  ).map((ms) => (ms * 1000) / rays.length)
  const unit = 'µs'
  report({
    name: `raycastNearest, ${name}`,
    ours: nearest,
    unit,
    peer: { name: peerName, value: theirs },
    goal,
  })
  const peerNearest = { name: 'raycastNearest', value: nearest }
  report({ name: `raycastAny, ${name}`, ours: any, unit, peer: peerNearest, goal: { cost: 1 } })
  report({ name: `raycastAll, ${name}`, ours: all, unit })
}

const benchmark: Benchmark = async (report) => {
  // Boxes are the Raycaster's best case: it has next to no triangles to test.
  for (const [name, make] of Object.entries({
    '10,000 boxes, one geometry': () => separateBoxes(10_000),
    '10,000 boxes, a geometry each': () => separateBoxes(10_000, false),
    '10,000 spheres of 960 triangles, one geometry': () => separateSpheres(10_000),
  })) {
    const root = make()
    await compare(report, {
      name,
      root,
      rays: 20,
      peerName: 'Raycaster',
      peer: (raycaster) => raycaster.intersectObject(root)[0],
      goal: { speedup: 4 },
    })
  }

  const knot = denseKnot()
  // Its best case: the slowest build, a reordered index, and no matrix or scene to go through.
  const triangles = new MeshBVH(knot.geometry.clone(), { strategy: SAH })
  await compare(report, {
    name: '2M triangles',
    root: knot,
    rays: 5000,
    peerName: 'three-mesh-bvh (SAH, raycastFirst)',
    peer: ({ ray }) => triangles.raycastFirst(ray, FrontSide),
    goal: { cost: 1.5 },
  })

  const instanced = instancedBoxes(1_000_000)
  const instances = new ObjectBVH(instanced)
  await compare(report, {
    name: '1M instances',
    root: instanced,
    rays: 2000,
    peerName: 'three-mesh-bvh (ObjectBVH, firstHitOnly)',
    peer: (raycaster) => instances.raycast(Object.assign(raycaster, { firstHitOnly: true }))[0],
    goal: { cost: 1.5 },
  })
}

export default benchmark
