import * as THREE from 'three'
import { Line2 } from 'three/addons/lines/Line2.js'
import { LineGeometry } from 'three/addons/lines/LineGeometry.js'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test, vi } from 'vitest'
import { setPickOptions, snap } from 'pickable-scene/core'
import { prepareIndexes } from '../../../src/scene/prepareIndexes.ts'
import { Primitives } from '../../../src/spatial/Primitives.ts'
import { basic, box, cloud, instances, named, quad, range } from '../../support/rig.ts'
import { createCpuRig, onScreen } from './cpuRig.ts'
import { createReference, expectAsReference } from './snapReference.ts'
import { cameraFor, fillScene, placesNear, stitchedSquare } from './snapScenes.ts'

const engine = 'cpu'
const rounded = (point) => point.toArray().map((value) => +value.toFixed(5) + 0)

/** The kind and the point of a snap 3 pixels right of where `point` shows, and 2 below. */
async function snapNear(rig, point, options = {}) {
  const snapped = await snap(rig.picker, { ...onScreen(rig, point, 3, 2), engine, ...options })
  return snapped && (snapped.kind === 'surface' ? 'surface' : [snapped.kind, ...rounded(snapped.point)])
}

test.each(range(4))('every kind of object snaps as a brute-force search does, seed %i', async (seed) => {
  const rig = createCpuRig({ camera: cameraFor(seed), pixelRatio: seed === 2 ? 2 : 1 })
  fillScene(rig, seed)
  const reference = createReference(rig)
  const counts = await expectAsReference(rig, reference, placesNear(rig, reference, seed, 16), { engine })
  expect(Math.min(counts.vertex, counts.midpoint, counts.edge)).toBeGreaterThan(7)
  expect(counts.doubtful).toBeLessThan(4)
})

test('a finely divided box has 12 edges, each whole, and no diagonals or seams between materials', async () => {
  const rig = createCpuRig()
  const geometry = new THREE.BoxGeometry(4, 3, 2, 37, 21, 2).toNonIndexed()
  geometry.clearGroups()
  geometry.addGroup(0, 3000, 0)
  geometry.addGroup(3000, Infinity, 1)
  rig.add(new THREE.Mesh(geometry, [basic(), basic()]))
  expect(await snapNear(rig, [2, 1.5, 1])).toEqual(['vertex', 2, 1.5, 1])
  expect(await snapNear(rig, [0, 1.5, 1])).toEqual(['midpoint', 0, 1.5, 1])
  for (const y of [-0.8, -0.4, 0, 0.4, 0.8]) expect(await snapNear(rig, [0, y, 1])).toBe('surface')
  expect(await snapNear(rig, [4, 0, 0])).toBeNull()

  const { kind, edge, hit, point, pixelDistance } = await snap(rig.picker, {
    ...onScreen(rig, [1, 1.5, 1], 0, 5),
    engine,
  })
  expect([kind, rounded(point)]).toEqual(['edge', [1, 1.5, 1]])
  expect(edge.map(rounded).sort()).toEqual([
    [-2, 1.5, 1],
    [2, 1.5, 1],
  ])
  expect(pixelDistance).toBeCloseTo(5)
  expect(hit).toMatchObject({ point, pixelDistance, object: rig.scene.children[0] })
  expect(rounded(hit.worldNormal)).toEqual([0, 0, 1])
  expect(hit.distance).toBeCloseTo(point.distanceTo(rig.camera.position))
})

test('the order of `to` means nothing, and creaseAngle decides what is an edge', async () => {
  const rig = createCpuRig()
  rig.add(new THREE.Mesh(new THREE.CylinderGeometry(3, 3, 3, 16), basic()))
  expect(await snapNear(rig, [0, 1.5, 3], { to: ['surface', 'vertex'] })).toEqual(['vertex', 0, 1.5, 3])
  expect(await snapNear(rig, [0, 0, 3])).toBe('surface')
  expect(await snapNear(rig, [0, 0, 3], { creaseAngle: 20 })).toEqual(['midpoint', 0, 0, 3])
  expect(await snapNear(rig, [0, 1.5, 3], { radius: 3, to: ['vertex'] })).toBeNull()
})

test('glass, and what is filtered out or disabled, cover nothing', async () => {
  const rig = createCpuRig()
  const wall = quad('wall', 3)
  rig.add(box('box'), wall)
  const corner = ['vertex', 1, 1, 1]
  expect(await snapNear(rig, [1, 1, 1])).toBe('surface')
  expect(await snapNear(rig, [1, 1, 1], { filter: (object) => object !== wall })).toEqual(corner)
  expect(await snapNear(rig, [1, 1, 1], { filterUnit: ({ object }) => object !== wall })).toEqual(corner)
  setPickOptions(wall, { hitArea: true })
  expect(await snapNear(rig, [1, 1, 1])).toBe('surface')
  setPickOptions(wall, { hitArea: false, disabled: true })
  expect(await snapNear(rig, [1, 1, 1])).toEqual(corner)
  setPickOptions(wall, { disabled: false })
  wall.material = basic({ transparent: true, opacity: 0.4 })
  expect(await snapNear(rig, [1, 1, 1])).toEqual(corner)
})

test('what ignores depth is snapped to through what was drawn before it', async () => {
  const rig = createCpuRig()
  rig.add(quad('wall', 3), Object.assign(box('gizmo', 0, basic({ depthTest: false })), { renderOrder: 1 }))
  expect(await snapNear(rig, [1, 1, 1])).toEqual(['vertex', 1, 1, 1])
})

test('seen square on, the front corner wins over the one behind it', async () => {
  const camera = named(new THREE.OrthographicCamera(-4, 4, 3, -3, 0, 20), 'camera', 0, 0, 10)
  const rig = createCpuRig({ camera })
  rig.add(box('box', 0, basic({ side: THREE.DoubleSide })))
  expect(await snapNear(rig, [1, -1, 1])).toEqual(['vertex', 1, -1, 1])
  expect(await snapNear(rig, [-1, 0, 1])).toEqual(['midpoint', -1, 0, 1])
})

test('a notch cut by clipIntersection has its own corners', async () => {
  const rig = createCpuRig()
  const clippingPlanes = [
    new THREE.Plane(new THREE.Vector3(-1, 0, 0), 0.5),
    new THREE.Plane(new THREE.Vector3(0, -1, 0), 0.25),
  ]
  rig.add(quad('sheet', 0, basic({ clippingPlanes, clipIntersection: true }), 4))
  expect(await snapNear(rig, [0.5, 0.25, 0])).toEqual(['vertex', 0.5, 0.25, 0])
  expect(await snapNear(rig, [1.25, 0.25, 0])).toEqual(['midpoint', 1.25, 0.25, 0])
  expect(await snapNear(rig, [2, 2, 0])).toBeNull()
  expect(await snapNear(rig, [-1, 0.25, 0])).toBe('surface')
})

test('the hit names the instance, feature, point or segment', async () => {
  const rig = createCpuRig()
  const hitNear = async (point) => (await snap(rig.picker, { ...onScreen(rig, point, 1, 1), engine })).hit
  const tile = (x, id) =>
    new THREE.PlaneGeometry()
      .translate(x, 2, 0)
      .setAttribute('featureId', new THREE.Float32BufferAttribute([id, id, id, id], 1))
  const corners = [
    [2, -1, 0],
    [3, -1, 0],
    [3, -3, 0],
  ]
  const loop = new THREE.LineLoop(cloud('', corners, basic()).geometry)
  const fat = new Line2(new LineGeometry().setPositions([-3, 0, 0, -3, 1, 0, -3, 2, 0, -2, 2, 0]))
  rig.add(
    instances('tiles', 3, (at) => [at * 3 - 6, -2, 0]),
    new THREE.Mesh(mergeGeometries([tile(0, 7), tile(1, 8)]), basic()),
    cloud(
      'cloud',
      [
        [3, 3, 0],
        [3, 1, 0],
      ],
      new THREE.PointsMaterial({ size: 0.2 }),
    ),
    loop,
    fat,
  )
  expect(await hitNear([1, -3, 0])).toMatchObject({ instanceId: 2 })
  expect(await hitNear([1.5, 2.5, 0])).toMatchObject({ featureId: 8 })
  expect(await snapNear(rig, [0.5, 2, 0], { radius: 6 })).toEqual(['midpoint', 0.5, 2, 0])
  expect(await hitNear([3, 1, 0])).toMatchObject({ index: 1 })
  expect(await hitNear([2.5, -2, 0])).toMatchObject({ object: loop, faceIndex: 2 })
  expect(await hitNear([-2.5, 2, 0])).toMatchObject({ object: fat, faceIndex: 2 })
  expect(await snapNear(rig, [-3, 1, 0])).toEqual(['midpoint', -3, 1, 0])
})

test('an edge keeps its own ends where a longer one lies along it', async () => {
  const rig = createCpuRig()
  const sill = new THREE.PlaneGeometry(4, 1).translate(0, 0.5, 0)
  const turnedAway = new THREE.PlaneGeometry(6, 1).rotateY(Math.PI).translate(0, -0.5, 0)
  rig.add(
    new THREE.Mesh(mergeGeometries([sill, turnedAway]), basic()),
    new THREE.Mesh(mergeGeometries([turnedAway, sill]), basic()),
  )
  for (const wanted of rig.scene.children) {
    const { edge } = await snap(rig.picker, {
      ...onScreen(rig, [1, 0, 0]),
      engine,
      filter: (object) => object === wanted,
    })
    expect(edge.map(({ x }) => Math.abs(x))).toEqual([2, 2])
  }
})

test('a triangle with no area makes no edge across a flat face, and no corner on its rim', async () => {
  const rig = createCpuRig()
  rig.add(stitchedSquare())
  for (const x of [-1, 0.5, 1]) expect(await snapNear(rig, [x, 0, 0])).toBe('surface')
  expect(await snapNear(rig, [2, 0, 0])).toEqual(['midpoint', 2, 0, 0])
})

test('bad options, a fake picker and an abort each get their PickError', async () => {
  const { picker } = createCpuRig()
  const at = { x: 1, y: 1, engine } as const
  for (const [name, value] of [
    ['radius', 33],
    ['to', 'edge'],
    ['to', ['corner']],
    ['creaseAngle', NaN],
    ['x', null],
  ])
    await expect(snap(picker, { ...at, [name as string]: value })).rejects.toThrow(
      new RegExp(`^${name as string}\\S* must be`),
    )
  await expect(snap({ pick: (request) => picker.pick(request) } as typeof picker, at)).rejects.toMatchObject({
    code: 'invalid-option',
    message: expect.stringContaining('snap needs a picker from createPicker'),
  })
  await expect(snap(picker, { ...at, signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'aborted',
  })
})

test('a large mesh with no tree yet is scanned in slices, and snaps as it does with one', async () => {
  const rig = createCpuRig()
  const geometry = new THREE.BoxGeometry(4, 3, 2, 90, 90, 90)
  rig.add(
    new THREE.Mesh(
      geometry,
      range(6).map(() => basic()),
    ),
  )
  const scan = vi.spyOn(Primitives.prototype, 'scan')
  const snaps = async () => [await snapNear(rig, [2, 1.5, 1]), await snapNear(rig, [0, 1.5, 1])]
  const expected = [
    ['vertex', 2, 1.5, 1],
    ['midpoint', 0, 1.5, 1],
  ]
  expect(await snaps()).toEqual(expected)
  expect(Math.max(...scan.mock.calls.map(([, start, end]) => end - start))).toBe(2 ** 15)
  await prepareIndexes(rig.scene)
  scan.mockClear()
  expect(await snaps()).toEqual(expected)
  expect(scan).not.toHaveBeenCalled()
})
