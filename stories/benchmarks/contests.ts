// The main comparisons of `npm run bench`, on its scenes and against its peers.
import { createPicker, raycastNearest, type Picker } from 'pickable-scene/core'
import { FrontSide, Scene, type Intersection, type Object3D, type Raycaster } from 'three'
import { MeshBVH, ObjectBVH, SAH } from 'three-mesh-bvh'
import { uncullable, type Stage } from '../../bench/picking/boxes.ts'
import { classicPicker } from '../../bench/picking/classic.ts'
import { deckOf, deckPick } from '../../bench/picking/deck.ts'
import {
  checkedPicks,
  DEPTH,
  pickerPick,
  raycasterPick,
  type DeepPick,
} from '../../bench/picking/deepPicks.ts'
import { denseKnot, instancedBoxes, raysInto, rigidBoxes } from '../../bench/raysScenes.ts'

/** One way to answer. Its work throws if the answer is wrong. */
export interface Entrant {
  name: string
  isOurs?: boolean
  work: (run: number) => unknown
}

/** What a contest is held on. All that it makes there is freed when it ends. */
interface Venue {
  stage: Stage
  picker: Picker
  /** Unseen, for a peer's own canvas. */
  backstage: HTMLDivElement
  onEnd: (free: () => void) => void
}

export interface Contest {
  title: string
  note: string
  setUp: (venue: Venue) => Promise<Entrant[]>
}

export function openVenue(shared: Stage, backstage: HTMLDivElement, onEnd: Venue['onEnd']): Venue {
  const stage = { ...shared, scene: new Scene() }
  const picker = createPicker(stage)
  onEnd(() => picker.dispose())
  return { stage, picker, backstage, onEnd }
}

async function putOnStage({ stage, picker }: Venue, object: Object3D): Promise<void> {
  stage.scene.add(object).updateMatrixWorld()
  await picker.prepare()
}

/** We and the given peers, each held to the Raycaster's answers. */
function deepPicks({ stage, picker }: Venue, peers: Record<string, DeepPick>): Entrant[] {
  const checked = checkedPicks(stage)
  return [
    { name: 'pickSync', isOurs: true, work: checked('pickSync', pickerPick(picker)) },
    ...Object.entries(peers).map(([name, pick]) => ({ name, work: checked(name, pick) })),
  ]
}

async function amongInstances(venue: Venue, canBeCulled: boolean): Promise<Entrant[]> {
  const { stage, backstage, onEnd } = venue
  const boxes = instancedBoxes(10_000)
  if (!canBeCulled) boxes.material = uncullable()
  await putOnStage(venue, boxes)
  const deck = await deckOf(boxes, backstage)
  onEnd(() => deck.finalize())
  return deepPicks(venue, {
    'deck.gl 10': deckPick(deck),
    'Draw, read and exclude': classicPicker(stage, boxes, DEPTH),
    ...(canBeCulled && { Raycaster: raycasterPick(stage) }),
  })
}

function nearestRays(root: Object3D, name: string, peer: (ray: Raycaster) => Intersection | null): Entrant[] {
  const rays = raysInto(1000).map((ray) => Object.assign(ray, { firstHitOnly: true }))
  for (const ray of rays) {
    const [ours, theirs] = [raycastNearest(ray, root), peer(ray)].map((hit) => hit?.distance ?? -1)
    if (Math.abs(ours - theirs) > 1e-6) throw new Error(`We hit at ${ours}, and ${name} at ${theirs}.`)
  }
  return [
    { name: 'raycastNearest', isOurs: true, work: (run) => raycastNearest(rays[run % rays.length], root) },
    { name, work: (run) => peer(rays[run % rays.length]) },
  ]
}

export const CONTESTS: Contest[] = [
  {
    title: 'Ten deep, through a shader that cannot be culled',
    note: 'Every method draws all 10,000 instances. We draw them once and read once; the others do both for each hit.',
    setUp: (venue) => amongInstances(venue, false),
  },
  {
    title: 'Ten deep, among 10,000 instances',
    note: 'With a stock material, the CPU leaves the GPU about twenty boxes to draw.',
    setUp: (venue) => amongInstances(venue, true),
  },
  {
    title: 'Ten deep, among 100,000 separate meshes',
    note: 'The model is marked rigid.',
    async setUp(venue) {
      await putOnStage(venue, rigidBoxes(100_000))
      return deepPicks(venue, { Raycaster: raycasterPick(venue.stage) })
    },
  },
  {
    title: 'The nearest ray, among 100,000 separate meshes',
    note: 'The model is marked rigid. Rays do not use the GPU.',
    async setUp(venue) {
      const model = rigidBoxes(100_000)
      await putOnStage(venue, model)
      const tree = new ObjectBVH(model)
      return nearestRays(model, 'ObjectBVH', (ray) => tree.raycast(ray)[0] ?? null)
    },
  },
  {
    title: 'The nearest ray, on 2 million triangles',
    note: 'The page stands still for some seconds while three-mesh-bvh builds its best tree.',
    async setUp(venue) {
      const knot = denseKnot()
      await putOnStage(venue, knot)
      const tree = new MeshBVH(knot.geometry.clone(), { strategy: SAH })
      return nearestRays(knot, 'three-mesh-bvh', ({ ray }) => tree.raycastFirst(ray, FrontSide))
    },
  },
]
