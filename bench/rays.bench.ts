import { raycastAll, raycastAny, raycastNearest } from 'pickable-scene/core'
import { FrontSide, type Intersection, type Object3D, type Raycaster } from 'three'
import { MeshBVH, ObjectBVH, SAH } from 'three-mesh-bvh'
import { prepareIndexes } from '../src/scene/prepareIndexes.ts'
import { time, timeInTurns, type Benchmark, type Row } from './measure.ts'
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
  const perRay = (ms: number): number => (ms * 1000) / rays.length
  const castAll = (query: (raycaster: Raycaster, root: Object3D) => unknown) => () =>
    rays.forEach((ray) => query(ray, root))
  const [nearest, any, theirs] = timeInTurns([raycastNearest, raycastAny, peer].map(castAll), 15, 3, 1).map(
    perRay,
  )
  const all = perRay(time(castAll(raycastAll), 3, 1))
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

/** The mean over a page's first rays, with the trees built and the code not yet optimised. Nothing may cast before it. */
async function compareFirstRays(report: (row: Row) => void, contest: Contest): Promise<void> {
  const { name, root, rays, peerName, peer, goal } = contest
  await prepareIndexes(root)
  const queries = [(ray: Raycaster) => raycastNearest(ray, root), peer]
  const totals = [0, 0]
  raysInto(rays).forEach((ray, at) => {
    // Who goes first changes, since the two share some of three's code.
    for (const turn of at % 2 ? [0, 1] : [1, 0]) totals[turn] += time(() => queries[turn](ray), 1, 0)
  })
  const [ours, value] = totals.map((ms) => (ms * 1000) / rays)
  const peerRow = { name: peerName, value }
  report({ name: `raycastNearest, the first ${rays} rays, ${name}`, ours, unit: 'µs', peer: peerRow, goal })
}

const benchmark: Benchmark = async (report) => {
  const knot = denseKnot()
  // Its best case: the slowest build, a reordered index, and no matrix or scene to go through.
  const triangles = new MeshBVH(knot.geometry.clone(), { strategy: SAH })
  const onKnot: Contest = {
    name: '2M triangles',
    root: knot,
    rays: 3000,
    peerName: 'three-mesh-bvh (SAH, raycastFirst)',
    peer: ({ ray }) => triangles.raycastFirst(ray, FrontSide),
  }
  await compareFirstRays(report, { ...onKnot, rays: 200, goal: { cost: 1 } })
  await compare(report, { ...onKnot, goal: { cost: 1 } })

  // Low goals: meshes that are not rigid must all be read. Boxes are the Raycaster's best case.
  for (const [name, make, speedup] of [
    ['10,000 boxes, one geometry', () => separateBoxes(10_000), 2],
    ['10,000 boxes, a geometry each', () => separateBoxes(10_000, false), 1.2],
    ['10,000 spheres of 960 triangles, one geometry', () => separateSpheres(10_000), 5],
  ] as const) {
    const root = make()
    await compare(report, {
      name,
      root,
      rays: 20,
      peerName: 'Raycaster',
      peer: (raycaster) => raycaster.intersectObject(root)[0],
      goal: { speedup },
    })
  }

  const instanced = instancedBoxes(1_000_000)
  const instances = new ObjectBVH(instanced)
  await compare(report, {
    name: '1M instances',
    root: instanced,
    rays: 1000,
    peerName: 'three-mesh-bvh (ObjectBVH, firstHitOnly)',
    peer: (raycaster) => instances.raycast(Object.assign(raycaster, { firstHitOnly: true }))[0],
    goal: { cost: 1.5 },
  })
}

export default benchmark
