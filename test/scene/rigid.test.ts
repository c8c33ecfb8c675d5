import { BoxGeometry, Group, LineSegments, Mesh, Raycaster, Vector3 } from 'three'
import { expect, test, vi } from 'vitest'
import { markMoved, raycastAll, raycastAny, raycastNearest, setPickOptions } from '../../src/core.ts'
import { prepareIndexes } from '../../src/scene/prepareIndexes.ts'
import { Tree } from '../../src/spatial/Tree.ts'
import { seeded } from '../support/random.ts'
import { range } from '../support/rig.ts'
import { rigidWall, twinModels } from './twinModels.ts'

const alongZ = (x = 0, y = 0) => new Raycaster(new Vector3(x, y, 20), new Vector3(0, 0, -1))
const told = (hit) => hit && [hit.object.name, hit.instanceId, hit.faceIndex, hit.index, hit.distance].join()

test.each(range(Number(process.env.SEEDS ?? 4)))(
  'rays answer as without `rigid` through edits, seed %i',
  async (seed) => {
    const models = twinModels(seed, { parts: 500, exotic: seed % 2 === 0 })
    const random = seeded(seed + 99)
    const point = (size) => new Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(size)
    let hits = 0
    function compare() {
      for (let ray = 0; ray < 10; ray++) {
        const origin = point(20)
        const raycaster =
          ray % 2 ? alongZ(...point(7).toArray()) : new Raycaster(origin, point(5).sub(origin).normalize())
        raycaster.params.Line.threshold = raycaster.params.Points.threshold = 0.5 * random()
        const options = { includeHidden: ray === 0 }
        const [ours, theirs] = models.map(({ root }) => ({
          all: raycastAll(raycaster, root, options).map(told),
          nearest: told(raycastNearest(raycaster, root, options)),
          any: raycastAny(raycaster, root, options),
        }))
        expect(ours).toEqual(theirs)
        hits += ours.all.length
      }
    }
    for (let round = 0; round < 6; round++) {
      // First with the world matrices that the edits left, then with those of the next frame.
      compare()
      for (const { root } of models) root.updateMatrixWorld()
      if (round % 3 === 1) await prepareIndexes(models[0].root)
      compare()
      for (const { edit } of models) edit()
    }
    expect(hits).toBeGreaterThan(100)
  },
)

test('a ray looks at few parts, also after the model has moved, and hiding 1,000 builds no tree', async () => {
  const { root, centre, looksDuring } = rigidWall(50)
  await prepareIndexes(root)
  const fit = vi.spyOn(Tree.prototype, 'fit')
  root.position.x = 100
  root.updateMatrixWorld()
  const nearest = () => raycastNearest(alongZ(100), root)?.object
  expect(looksDuring(() => expect(nearest()).toBe(centre))).toBeLessThan(20)
  for (const part of root.children.slice(800, 1800)) part.visible = false
  expect(looksDuring(() => expect(nearest()).toBeUndefined())).toBeLessThan(20)

  root.remove(...root.children.slice(0, 100))
  markMoved(root.children[0].translateX(-centre.position.distanceTo(root.children[0].position)))
  root.updateMatrixWorld()
  expect(looksDuring(nearest)).toBeLessThan(20)
  await prepareIndexes(root)
  expect(fit).not.toHaveBeenCalled()
})

test('the nearest ray stops at the first part of a long row', async () => {
  const { root } = rigidWall(50)
  await prepareIndexes(root)
  const filter = vi.fn(() => true)
  const hit = raycastNearest(new Raycaster(new Vector3(99, 0, 0), new Vector3(-1, 0, 0)), root, { filter })
  expect(hit.object.position.x).toBe(24)
  expect(filter.mock.calls.length).toBeLessThan(6)
})

test("a part's own raycast is asked wherever it is, and a group's may answer for its children", () => {
  const { root, centre } = rigidWall(20)
  const far = root.children[0]
  far.raycast = (_, hits) => hits.push({ object: far, distance: 1, point: new Vector3() })
  const group = new Group().add(centre)
  root.add(group).updateMatrixWorld()
  const objects = () => raycastAll(alongZ(0.1), root).map(({ object }) => object)
  expect(objects()).toEqual([far, centre])
  group.raycast = () => false
  expect(objects()).toEqual([far])
})

test('a filter may cast rays of its own into the same model', async () => {
  const { root } = rigidWall(20)
  await prepareIndexes(root)
  const ray = new Raycaster(new Vector3(99, 0.1, 0), new Vector3(-1, 0, 0))
  const filter = ({ position }) => raycastAny(alongZ(position.x, 3), root)
  expect(raycastAll(ray, root, { filter })).toHaveLength(20)
})

test('a model that starts at scale 0, or whose children are emptied by hand, is right', () => {
  const { root, centre } = rigidWall(20)
  root.scale.setScalar(0)
  root.updateMatrixWorld()
  expect(raycastAny(alongZ(1, 1), root)).toBe(false)
  root.scale.setScalar(1)
  root.updateMatrixWorld()
  expect(raycastNearest(alongZ(), root).object).toBe(centre)
  root.children.length = 0
  expect(raycastAny(alongZ(), root)).toBe(false)
})

test('a model too large to take in at one query is right meanwhile', () => {
  const { root, centre, looksDuring } = rigidWall(140)
  expect(raycastNearest(alongZ(), root).object).toBe(centre)
  centre.removeFromParent()
  expect(raycastNearest(alongZ(), root)).toBeNull()
  expect(looksDuring(() => raycastAny(alongZ(1), root))).toBeLessThan(20)
})

test('a removed part, and a model that is no longer rigid, keep no listener', () => {
  const [part, other] = [new Mesh(new BoxGeometry()).add(new LineSegments()), new Mesh()]
  const root = new Group().add(part, other)
  const listeners = (object) => Object.values(object._listeners ?? {}).flat().length
  setPickOptions(root, { rigid: true })
  raycastAny(alongZ(), root)
  expect(listeners(part)).toBe(2)
  root.remove(part)
  expect([part, part.children[0]].map(listeners)).toEqual([0, 0])
  setPickOptions(root, { rigid: undefined })
  expect([root, other].map(listeners)).toEqual([0, 0])
})

test('bad arguments are named', () => {
  expect(() => setPickOptions(new Group(), { rigid: 'yes' })).toThrow(
    'rigid must be true or false; got "yes"',
  )
  expect(() => markMoved(null)).toThrow('object must be an Object3D; got null')
})
