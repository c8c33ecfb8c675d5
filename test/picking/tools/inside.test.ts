import * as THREE from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { seeded } from '../../support/random.ts'
import { basic, box, cloud, instances, label, named, quad, range } from '../../support/rig.ts'
import { createCpuRig, onScreen } from './cpuRig.ts'

const engine = 'cpu'

/** The rectangle that shows from -x to x and -y to y at z = 0. */
function rectOf(rig, x, y) {
  const corner = onScreen(rig, [-x, y, 0])
  return { ...corner, width: rig.width - 2 * corner.x, height: rig.height - 2 * corner.y }
}

async function labelsIn({ picker }, request) {
  const { units } = await picker.pickRegion({ engine, inside: true, through: true, ...request })
  return units.map(label).sort()
}

test('instances count by all their corners, and points by their centres', async () => {
  const rig = createCpuRig()
  const random = seeded(1)
  const places = range(300).map(() => [random() * 8 - 4, random() * 6 - 3, 0])
  rig.add(
    instances('tile', 300, (at) => places[at], basic(), new THREE.PlaneGeometry(0.5, 0.5)),
    cloud('dot', places, new THREE.PointsMaterial({ size: 9, sizeAttenuation: false })),
  )
  const within = (name, margin) =>
    places.flatMap(([x, y], at) =>
      Math.abs(x) < 2 - margin && Math.abs(y) < 1.5 - margin ? `${name}:${at}` : [],
    )
  const rect = rectOf(rig, 2, 1.5)
  expect(await labelsIn(rig, { rect })).toEqual([...within('dot', 0), ...within('tile', 0.25)].sort())
  expect((await labelsIn(rig, { rect, inside: false })).length).toBeGreaterThan(within('dot', 0).length * 2)
})

test('parts that are covered, off the canvas or across a notch of a lasso count too', async () => {
  const rig = createCpuRig()
  const tile = (x) => new THREE.PlaneGeometry().translate(x, 0, 0)
  rig.add(
    named(new THREE.Mesh(mergeGeometries([tile(0), tile(50)]), basic()), 'split', 0, 2),
    named(new THREE.Mesh(new THREE.PlaneGeometry(6, 0.5), basic()), 'bar'),
    named(quad('', 0, basic(), 0.5), 'small', 1, -1),
    named(quad('', 0, basic(), 2), 'cover', 3, 0, 1),
  )
  expect(await labelsIn(rig, { rect: rectOf(rig, 9, 9) })).toEqual(['bar', 'cover', 'small'])
  const notched = [
    [-4, -2],
    [4, -2],
    [4, 3],
    [0.2, 3],
    [0, -0.5],
    [-0.2, 3],
    [-4, 3],
  ]
  const polygon = notched.map(([x, y]) => Object.values(onScreen(rig, [x, y, 0])))
  expect(await labelsIn(rig, { polygon })).toEqual(['small'])
  rig.scene.getObjectByName('bar').position.x = 1
  rig.render()
  expect(await labelsIn(rig, { rect: rectOf(rig, 2.5, 1.5), through: false })).toEqual(['small'])
})

test('a feature counts by its own triangles, and an owner by all that it owns', async () => {
  const rig = createCpuRig()
  const tile = (x, id) =>
    new THREE.PlaneGeometry()
      .translate(x, 1, 0)
      .setAttribute('featureId', new THREE.Float32BufferAttribute([id, id, id, id], 1))
  const group = (name, x) =>
    new THREE.Group().add(named(box('', 0, basic(), 0.5), name), named(box('', 0, basic(), 0.5), name, x))
  rig.add(
    named(
      new THREE.Mesh(mergeGeometries([tile(0, 1), tile(2, 2), tile(-1, 3), tile(30, 3)]), basic()),
      'merged',
    ),
    group('near', 1),
    group('far', 40),
  )
  const rect = rectOf(rig, 2, 2)
  expect(await labelsIn(rig, { rect })).toEqual(['far', 'merged:1', 'near', 'near'])
  const groupBy = ({ parent }) => (parent.isGroup ? parent : undefined)
  expect(await labelsIn(rig, { rect, groupBy })).toEqual(['merged:1', 'near'])
  const filter = ({ position }) => position.x < 9
  expect(await labelsIn(rig, { rect, groupBy, filter })).toEqual(['far', 'merged:1', 'near'])
})

test('a sprite counts as it is drawn, and what is clipped away does not count', async () => {
  const rig = createCpuRig()
  const clippingPlanes = [new THREE.Plane(new THREE.Vector3(-1, 0, 0), 1.5)]
  rig.add(
    named(new THREE.Sprite(), 'in', 1.3),
    named(new THREE.Sprite(), 'across', -1.7),
    named(quad('', 0, basic({ clippingPlanes })), 'clipped', 1),
    named(quad(''), 'whole', 1),
  )
  expect(await labelsIn(rig, { rect: rectOf(rig, 2, 2) })).toEqual(['clipped', 'in'])
  await expect(labelsIn(rig, { rect: rectOf(rig, 2, 2), inside: 1 })).rejects.toThrow('inside must be')
})
