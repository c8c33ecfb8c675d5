// What three draws without complaint must not stop a pick or a highlight, however little of it there is.
import * as THREE from 'three'
import { Line2 } from 'three/addons/lines/Line2.js'
import { expect, test } from 'vitest'
import { basic, box, cloud, sharedRig, instances, label, named, quad, range, shader } from '../support/rig.ts'
import { addHighlight } from './highlighting.ts'

const EVERYWHERE = { rect: { x: 0, y: 0, width: 96, height: 72 }, through: true }

/** Both engines and a region find the box and nothing else, and marking `owner` tints it. */
async function expectOnlyBox(rig, owner) {
  expect([rig.labels(), rig.labels({ engine: 'cpu' })]).toEqual([['box'], ['box']])
  expect((await rig.picker.pickRegion(EVERYWHERE)).units.map(label)).toEqual(['box'])

  const greenAtCentre = () => rig.frame()[4 * (rig.centre.y * rig.width + rig.centre.x) + 1]
  expect(greenAtCentre()).toBe(255)
  addHighlight(rig, { of: { object: owner } })
  expect(greenAtCentre()).toBeLessThan(128)
}

test.each([
  ['stock', basic],
  ['custom', shader],
])('objects with a %s material whose geometry has not arrived yet are passed over', async (_, material) => {
  const rig = sharedRig()
  const empties = [THREE.Points, THREE.Mesh, THREE.Line].map(
    (Kind) => new Kind(new THREE.BufferGeometry(), material()),
  )
  empties.push(new THREE.InstancedMesh(new THREE.BufferGeometry(), material(), 2))
  await expectOnlyBox(rig, rig.add(new THREE.Group().add(box('box'), ...empties)))
})

const withGeometry = (object, change) => (change(object.geometry), object)
const withMatrix = (mesh, matrix) => (mesh.setMatrixAt(0, matrix), mesh)
const FLAT = new THREE.Matrix4().makeScale(0, 0, 0)

const UNDRAWN = {
  'no instances': (material) => instances('odd', 0, null, material),
  'a count of 0': (material) =>
    Object.assign(
      instances('odd', 3, () => [0, 0, 3], material),
      { count: 0 },
    ),
  'an instance scaled to nothing': (material) =>
    withMatrix(
      instances('odd', 1, () => [0, 0, 3], material),
      FLAT,
    ),
  'instances at NaN': (material) => instances('odd', 100, () => [NaN, 0, 3], material),
  'a batch with no members': (material) => new THREE.BatchedMesh(4, 100, 100, material),
  'a batch whose member was deleted': (material) => {
    const batch = new THREE.BatchedMesh(4, 100, 100, material)
    return batch.deleteInstance(batch.addInstance(batch.addGeometry(new THREE.BoxGeometry())))
  },
  'a scale of 0': (material) =>
    Object.assign(quad('odd', 3, material), { matrixAutoUpdate: false, matrix: FLAT }),
  'a position of NaN': (material) => quad('odd', NaN, material),
  'a position of Infinity': (material) => quad('odd', -Infinity, material),
  'an empty draw range': (material) =>
    withGeometry(quad('odd', 3, material), (geometry) => geometry.setDrawRange(0, 0)),
  'a draw range past the end': (material) =>
    withGeometry(quad('odd', 3, material), (geometry) => geometry.setDrawRange(99, 6)),
  'an empty index': (material) => withGeometry(quad('odd', 3, material), (geometry) => geometry.setIndex([])),
  'a list of materials and no groups': (material) => quad('odd', 3, [material]),
  'a cloud of no points': () => cloud('odd', [], new THREE.PointsMaterial()),
  'a line of one point': (material) => new THREE.Line(cloud('', [[0, 0, 3]]).geometry, material),
  'a fat line with no points yet': () => new Line2(),
  'instanced geometry with no attributes': (material) =>
    new THREE.Mesh(new THREE.InstancedBufferGeometry(), material),
  'a LOD with no levels': () => new THREE.LOD(),
}

test.each(Object.keys(UNDRAWN))('%s is passed over', async (name) => {
  const rig = sharedRig()
  const owner = rig.add(new THREE.Group().add(box('box'), ...[basic(), shader()].map(UNDRAWN[name])))
  await rig.picker.prepare()
  await expectOnlyBox(rig, owner)
})

test('points at NaN, which plots use for gaps, do not hide the others', async () => {
  const rig = sharedRig()
  const places = range(200).map((i) => (i === 77 ? [0, 0, 0] : [i % 2 ? NaN : 50, 0, 0]))
  const dots = cloud('dots', places, new THREE.PointsMaterial({ size: 4, sizeAttenuation: false }))
  dots.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 50)
  rig.add(dots)
  for (let round = 0; round < 2; round++) {
    expect([rig.labels(), rig.labels({ engine: 'cpu' })]).toEqual([['dots:77'], ['dots:77']])
    expect((await rig.picker.pickRegion(EVERYWHERE)).units.map(label)).toEqual(['dots:77'])
    await rig.picker.prepare()
  }
})

test('a list of materials may have gaps', async () => {
  const rig = sharedRig()
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), [null, undefined, null, null, basic()])
  await expectOnlyBox(rig, rig.add(named(mesh, 'box')))
})

test('a camera may leave the default layer out', async () => {
  const rig = sharedRig()
  const mesh = box('box')
  for (const { layers } of [rig.camera, mesh]) layers.set(3)
  await expectOnlyBox(rig, rig.add(mesh))
})
