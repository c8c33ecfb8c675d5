import { createPicker, snap, type CanvasPoint, type Picker } from 'pickable-scene/core'
import { BoxGeometry, Mesh, MeshBasicMaterial, Plane, Vector3, type BufferGeometry } from 'three'
import { seeded } from '../test/support/random.ts'
import { median, type Benchmark } from './measure.ts'
import { createStage, HEIGHT, WIDTH } from './picking/boxes.ts'
import { denseKnot } from './raysScenes.ts'

const RADIUS = 12
const PLACES = 21

interface Case {
  name: string
  createGeometry: () => BufferGeometry
  /** The snap that the timed places must give. */
  kind: string
  isCut?: boolean
}

/** Two million triangles on six flat sides. */
const denseBox = (): BufferGeometry => new BoxGeometry(50, 50, 50, 408, 408, 408).rotateX(0.5).rotateY(0.6)

const CASES: Case[] = [
  { name: 'a smooth knot', createGeometry: () => denseKnot().geometry, kind: 'surface' },
  { name: 'the knot unwelded', createGeometry: () => denseKnot().geometry.toNonIndexed(), kind: 'surface' },
  { name: 'the knot cut open', createGeometry: () => denseKnot().geometry, kind: 'vertex', isCut: true },
  { name: 'a divided box', createGeometry: denseBox, kind: 'edge' },
]

/** The longest that the page had to wait while `work` was under way, in milliseconds. */
async function longestTask(work: () => Promise<unknown>): Promise<number> {
  const { port1, port2 } = new MessageChannel()
  let [last, longest] = [performance.now(), 0]
  const note = (): void => {
    longest = Math.max(longest, performance.now() - last)
    last = performance.now()
  }
  port1.onmessage = () => {
    note()
    port2.postMessage(null)
  }
  port2.postMessage(null)
  await work()
  note()
  port1.close()
  return longest
}

async function findPlaces(picker: Picker, kind: string): Promise<CanvasPoint[]> {
  const random = seeded(1)
  const places: CanvasPoint[] = []
  for (let tries = 0; tries < 2000 && places.length < PLACES; tries++) {
    const place = { x: WIDTH / 2 + (random() - 0.5) * 500, y: HEIGHT / 2 + (random() - 0.5) * 500 }
    if ((await snap(picker, place))?.kind === kind) places.push(place)
  }
  if (places.length < PLACES) throw new Error(`Only ${places.length} places snap to a ${kind}.`)
  return places
}

async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Gives the mesh a copy of its geometry, which the picker has never seen, and snaps to that. */
async function timeFirstSnap(
  { renderer, scene, camera }: ReturnType<typeof createStage>,
  picker: Picker,
  mesh: Mesh,
  place: CanvasPoint,
): Promise<{ total: number; longest: number }> {
  mesh.geometry.dispose()
  mesh.geometry = mesh.geometry.clone()
  // The app's first frame uploads it. One triangle is drawn, so that a software renderer is idle again at once.
  mesh.geometry.setDrawRange(0, 3)
  renderer.render(scene, camera)
  renderer
    .getContext()
    .readPixels(
      0,
      0,
      1,
      1,
      WebGL2RenderingContext.RGBA,
      WebGL2RenderingContext.UNSIGNED_BYTE,
      new Uint8Array(4),
    )
  mesh.geometry.setDrawRange(0, Infinity)
  await new Promise(requestAnimationFrame)
  const start = performance.now()
  const longest = await longestTask(() => snap(picker, place))
  return { total: performance.now() - start, longest }
}

const benchmark: Benchmark = async (report) => {
  const stage = createStage()
  const picker = createPicker(stage)
  const mesh = new Mesh(new BoxGeometry() as BufferGeometry, new MeshBasicMaterial())
  stage.scene.add(mesh).updateMatrixWorld()
  for (const { name, createGeometry, kind, isCut } of CASES) {
    stage.renderer.clippingPlanes = isCut ? [new Plane(new Vector3(0, 0, -1), 5)] : []
    mesh.geometry.dispose()
    mesh.geometry = createGeometry()
    mesh.geometry.computeBoundingSphere()
    await picker.prepare()

    const places = await findPlaces(picker, kind)
    const [snaps, picks]: number[][] = [[], []]
    for (const place of [...places, ...places]) {
      snaps.push(await elapsed(() => snap(picker, { ...place, radius: RADIUS })))
      picks.push(await elapsed(() => picker.pick({ ...place, radius: RADIUS })))
    }
    const peer = { name: 'a pick', value: median(picks) }
    report({
      name: `snap to the nearest ${kind}, 2M triangles, ${name}`,
      ours: median(snaps),
      peer,
      goal: { cost: 3 },
    })
    let warm = 0
    for (const place of places) warm = Math.max(warm, await longestTask(() => snap(picker, place)))
    const cold = await timeFirstSnap(stage, picker, mesh, places[0])
    report({ name: '  the first, with no index yet', ours: cold.total })
    report({ name: '  its longest task', ours: cold.longest, goal: { max: 50 } })
    report({ name: '  the longest task, warm', ours: warm, goal: { max: 50 } })
  }
  picker.dispose()
}

export default benchmark
