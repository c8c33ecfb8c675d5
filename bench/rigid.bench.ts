// Models of separate meshes under `rigid`. scaling.bench.ts and rays.bench.ts have the same without the promise.
import { createPicker, markMoved, raycastNearest, type Picker } from 'pickable-scene/core'
import { Scene, type Group } from 'three'
import { ObjectBVH } from 'three-mesh-bvh'
import { trackSceneChanges } from '../src/picking/hover/trackSceneChanges.ts'
import { median, time, timeInTurns, type Benchmark, type Row } from './measure.ts'
import { createStage, HEIGHT, WIDTH, type Stage } from './picking/boxes.ts'
import { checkedPicks, pickerPick, raycasterPick } from './picking/deepPicks.ts'
import { raysInto, rigidBoxes } from './raysScenes.ts'

type Report = (row: Row) => void

interface Subject {
  model: Group
  picker: Picker
  pick: () => void
  raycast: (run: number) => void
  /** Milliseconds. */
  preparation: number
}

async function prepared(shared: Stage, count: number): Promise<Subject> {
  const model = rigidBoxes(count)
  const stage = { ...shared, scene: new Scene().add(model) }
  const picker = createPicker(stage)
  const start = performance.now()
  await picker.prepare()
  const preparation = performance.now() - start
  const checked = checkedPicks(stage)
  const pickAt = checked('pickSync', pickerPick(picker))
  // Never the same pixel twice in a row, which the model would remember.
  let picks = 0
  const pick = (): void => pickAt(picks++)
  return { model, picker, pick, raycast: checked('Raycaster', raycasterPick(stage)), preparation }
}

function picks(report: Report, medium: Subject, large: Subject): void {
  timeInTurns([medium.pick, large.pick], 300, 0)
  const [small, smallPeer] = timeInTurns([medium.pick, medium.raycast], 61, 10, 4)
  const [big, bigPeer] = timeInTurns([large.pick, large.raycast], 21, 3, 4)
  const peer = (value: number): Row['peer'] => ({ name: 'Raycaster', value })
  report({ name: 'pickSync, 10,000 rigid meshes', ours: small, peer: peer(smallPeer), goal: { cost: 1 } })
  const name = 'pickSync, 100,000 rigid meshes'
  report({ name, ours: big, peer: peer(bigPeer), goal: { speedup: 15 } })
  const [ours, value] = timeInTurns([large.pick, medium.pick], 101)
  report({ name, ours, peer: { name: '10,000', value }, goal: { cost: 2 } })
}

/** What hover does after each frame while the pointer rests: it looks for changes under it, and finds none. */
function stillPointer({ picker }: Subject, place: number): () => void {
  const hasChanged = trackSceneChanges(picker)
  const request = { x: WIDTH / 2 + 14 * place - 70, y: HEIGHT / 2 + ((place * 37) % 100) - 50 }
  hasChanged(request)
  return () => {
    if (hasChanged(request)) throw new Error('Hover saw a change where there was none.')
  }
}

function hover(report: Report, small: Subject, large: Subject): void {
  const timeAt = (place: number): number[] =>
    timeInTurns([stillPointer(large, place), stillPointer(small, place)], 101, 100)
  const times = Array.from({ length: 11 }, (_, place) => timeAt(place))
  const [ours, value] = [0, 1].map((subject) => median(times.map((pair) => pair[subject])))
  const name = "a still pointer's check, 100,000 rigid meshes"
  // The two cost the same, so the limit allows for noise.
  report({ name, ours, peer: { name: '1,000', value }, goal: { cost: 1.3 } })
}

function rays(report: Report, { model }: Subject): void {
  const tree = new ObjectBVH(model)
  const raycasters = raysInto(1000).map((raycaster) => Object.assign(raycaster, { firstHitOnly: true }))
  for (const raycaster of raycasters) {
    if (raycastNearest(raycaster, model)?.object !== tree.raycast(raycaster)[0]?.object)
      throw new Error('ObjectBVH hits another mesh.')
  }
  const [ours, value] = timeInTurns([
    () => raycasters.forEach((raycaster) => raycastNearest(raycaster, model)),
    () => raycasters.forEach((raycaster) => tree.raycast(raycaster)),
  ])
  const peer = { name: 'three-mesh-bvh (ObjectBVH, firstHitOnly)', value }
  report({ name: 'raycastNearest, 100,000 rigid meshes', ours, unit: 'µs', peer, goal: { cost: 2 } })
}

/** What a pick costs when something has happened since the last one. */
function edits(report: Report, { model, picker }: Subject, { renderer, camera }: Stage): void {
  const empty = new Scene()
  const happenings: Record<string, (run: number) => void> = {
    'a frame': () => renderer.render(empty, camera),
    'hiding 1,000': (run) => model.children.slice(0, 1000).forEach((part) => (part.visible = run % 2 === 0)),
    'moving one': (run) => {
      model.children[run].translateX(1).updateMatrixWorld()
      markMoved(model.children[run])
    },
  }
  renderer.setScissor(0, 0, 1, 1)
  renderer.setScissorTest(true)
  for (const [name, happen] of Object.entries(happenings)) {
    const ours = time((run) => {
      happen(run)
      pickerPick(picker)(WIDTH / 2 + run, HEIGHT / 2)
    })
    report({ name: `pickSync after ${name}, 100,000 rigid meshes`, ours })
  }
}

const benchmark: Benchmark = async (report) => {
  const stage = createStage()
  const small = await prepared(stage, 1e3)
  const medium = await prepared(stage, 1e4)
  const large = await prepared(stage, 1e5)
  report({ name: 'prepare, 100,000 rigid meshes', ours: large.preparation })
  picks(report, medium, large)
  hover(report, small, large)
  rays(report, large)
  edits(report, large, stage)
}

export default benchmark
