import { createPicker, type Picker } from 'pickable-scene/core'
import {
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  WebGLRenderer,
  type InstancedMesh,
  type Intersection,
  type Object3D,
  type Points,
} from 'three'
import { median, time, timeInTurns, type Benchmark, type Row } from './measure.ts'
import { denseKnot, instancedBoxes, pointCloud, separateBoxes } from './raysScenes.ts'

const [WIDTH, HEIGHT, DEPTH] = [1280, 720, 10]

/** One object, picked and raycast through the same pixels. */
class Subject {
  readonly picker: Picker
  private readonly scene = new Scene()
  private readonly camera = new PerspectiveCamera(40, WIDTH / HEIGHT, 1, 500)
  private readonly raycaster = new Raycaster()

  constructor(renderer: WebGLRenderer, object: Object3D) {
    this.camera.position.set(0, 0, 150)
    this.camera.updateMatrixWorld()
    this.scene.add(object).updateMatrixWorld()
    // Wider than a point is drawn, so that the Raycaster finds all that a pick does.
    this.raycaster.params.Points.threshold = 0.5
    this.picker = createPicker({ renderer, scene: this.scene, camera: this.camera })
  }

  pick = (run: number): Intersection[] => this.picker.pickSync({ ...pixel(run), depth: DEPTH }).hits

  raycast = (run: number): Intersection[] => {
    const { x, y } = pixel(run)
    this.raycaster.setFromCamera(new Vector2((2 * x) / WIDTH - 1, 1 - (2 * y) / HEIGHT), this.camera)
    return this.raycaster.intersectObject(this.scene)
  }

  /** A few hits may differ: at an edge, a ray and the rasterized pixel can fall on different sides. */
  check(name: string): void {
    const unit = ({ object, instanceId, index, faceIndex }: Intersection): string =>
      `${object.id} ${instanceId ?? ((object as Points).isPoints ? index : faceIndex)}`
    let [picked, shared, expected] = [0, 0, 0]
    for (let run = 0; run < 3; run++) {
      const ours = this.pick(run)
      const theirs = this.raycast(run)
      picked += ours.length
      shared += ours.filter((hit) => theirs.some((other) => unit(other) === unit(hit))).length
      expected += Math.min(1, theirs.length)
    }
    if (picked === 0 || picked < expected || shared < 0.8 * picked) {
      throw new Error(`${name}: the Raycaster has ${shared} of our ${picked} hits.`)
    }
  }
}

function pixel(run: number): { x: number; y: number } {
  return { x: WIDTH / 2 + 60.5 + ((run * 7) % 23), y: HEIGHT / 2 - 30.5 + ((run * 11) % 17) }
}

function nudge(mesh: InstancedMesh, run: number): void {
  const { array } = mesh.instanceMatrix
  for (let at = 12; at < array.length; at += 16) array[at] += Math.sin(run + at) * 0.05
  mesh.instanceMatrix.needsUpdate = true
}

const benchmark: Benchmark = async (report) => {
  const renderer = new WebGLRenderer()
  renderer.setSize(WIDTH, HEIGHT)

  /** A Raycaster that is slow gets only `peerRuns`. One that is as quick as a pick takes turns with it. */
  async function compare(
    name: string,
    object: Object3D,
    goal: Row['goal'],
    peerRuns?: number,
  ): Promise<Subject> {
    const subject = new Subject(renderer, object)
    report({
      name: `first pickSync, with nothing drawn or prepared, ${name}`,
      ours: time(subject.pick, 1, 0),
    })
    await subject.picker.prepare()
    subject.check(name)
    const [ours, value] = peerRuns
      ? [time(subject.pick, 61, 30), time(subject.raycast, peerRuns, peerRuns >> 1)]
      : timeInTurns([subject.pick, subject.raycast], 61, 10, 6)
    report({ name: `pickSync, ${name}`, ours, peer: { name: 'Raycaster', value }, goal })
    return subject
  }

  const few = await compare('10,000 instances', instancedBoxes(1e4), undefined)
  const many = await compare('1M instances', instancedBoxes(1e6), { speedup: 30 }, 3)
  const [small, large] = timeInTurns([few.pick, many.pick], 101)
  const peer = { name: '10,000 instances', value: small }
  report({ name: 'pickSync, 1M instances', ours: large, peer, goal: { cost: 2 } })
  for (const { picker } of [few, many]) picker.dispose()

  for (const [name, make, goal, peerRuns] of [
    ['2M triangles', denseKnot, { speedup: 30 }, 3],
    ['1M points', () => pointCloud(1e6), { speedup: 5 }, 11],
    // The goal is low, since meshes that are not rigid must all be read.
    ['10,000 separate meshes', () => separateBoxes(1e4), { cost: 3.5 }],
  ] as const) {
    const { picker } = await compare(name, make(), goal, peerRuns)
    picker.dispose()
  }

  const swarm = instancedBoxes(1e5)
  const moving = new Subject(renderer, swarm)
  const times: number[][] = [[], []]
  for (let frame = 0; frame < 41; frame++) {
    await new Promise(requestAnimationFrame)
    nudge(swarm, frame)
    // The Raycaster keeps its first bounding sphere, which spares it a pass that it needs to be right.
    for (const [at, work] of [moving.pick, moving.raycast].entries())
      times[at].push(time(() => work(frame), 1, 0))
  }
  moving.check('moving instances')
  report({
    name: 'pickSync, 100,000 instances moving every frame',
    ours: median(times[0]),
    peer: { name: 'Raycaster', value: median(times[1]) },
    goal: { speedup: 3 },
  })
}

export default benchmark
