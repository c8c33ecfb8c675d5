import * as THREE from 'three'
import { expect, test } from 'vitest'
import { interpolateAttribute, raycastAll, setPickOptions } from 'pickable-scene/core'
import { cloud, instances, label, named, onCentre, range } from '../../support/rig.ts'
import { merged } from './units.ts'

const MIDDLE = { rect: { x: 40, y: 30, width: 16, height: 12 }, through: true }
const perInstance = (values, Type = Float32Array) => new THREE.InstancedBufferAttribute(Type.from(values), 1)
const keys = (units) => units.map(({ key }) => key)

function raysThroughCentre({ scene, camera }) {
  const raycaster = new THREE.Raycaster()
  raycaster.setFromCamera(new THREE.Vector2(0.01, 0.02), camera)
  return raycastAll(raycaster, scene)
}

/** Picks, regions and rays name the same units, with the same keys. */
async function expectUnits(rig, labels) {
  const { hits } = await rig.pick()
  const rays = raysThroughCentre(rig)
  expect([hits.map(label), rays.map(label)]).toEqual([labels, labels])
  expect(keys(rays)).toEqual(keys(hits))
  expect(keys((await rig.region(MIDDLE)).units).sort()).toEqual(keys(hits).sort())
  return hits
}

function dots(featureIds) {
  const material = new THREE.PointsMaterial({ size: 6, sizeAttenuation: false })
  const points = cloud(
    'dots',
    featureIds.map((id) => onCentre(-id / 10)),
    material,
  )
  points.geometry.setAttribute('featureId', new THREE.Float32BufferAttribute(featureIds, 1))
  return points
}

export function idsContract({ open, materials }) {
  test.each(['_batchid', '_BATCHID', '_FEATURE_ID_0', '_featureid'])(
    'an attribute named %s gives features',
    async (name) => {
      const rig = await open()
      rig.add(merged([7, 8], Float32Array, name))
      await expectUnits(rig, ['merged:7', 'merged:8'])
    },
  )

  test('featureIdAttribute names another, and float ids are rounded', async () => {
    const rig = await open()
    const group = rig.add(new THREE.Group().add(merged([1.0002, 1.9998], Float32Array, 'elementId')))
    expect(await rig.labels()).toEqual(['merged'])
    setPickOptions(group, { featureIdAttribute: 'elementId' })
    await expectUnits(rig, ['merged:1', 'merged:2'])
  })

  test("a triangle whose corners lie in different features is its first corner's", async () => {
    const rig = await open()
    const corners = range(3).flatMap((i) =>
      [
        [-2, -2],
        [2, -2],
        [0, 2],
      ].map(([x, y]) => new THREE.Vector3(x, y, -i)),
    )
    const geometry = new THREE.BufferGeometry().setFromPoints(corners)
    geometry.setAttribute('featureId', new THREE.Float32BufferAttribute([1, 5, 9, 2, 5, 9, 3, 5, 9], 1))
    rig.add(named(new THREE.Mesh(geometry), 'mixed'))
    await expectUnits(rig, ['mixed:1', 'mixed:2', 'mixed:3'])
  })

  test('each instance has its own featureId', async () => {
    const rig = await open()
    const many = instances('many', 3, (i) => [0, 0, -i])
    many.geometry.setAttribute('_FEATURE_ID_0', perInstance([100, 200, 300]))
    rig.add(many)
    await expectUnits(rig, ['many:0:100', 'many:1:200', 'many:2:300'])
  })

  test.each(
    materials.flatMap(([name, material]) =>
      [Float32Array, Uint32Array].map((Type) => [name, Type.name, material, Type]),
    ),
  )('instanceIdAttribute gives the ids of %s instances, from a %s', async (_name, _type, material, Type) => {
    const rig = await open()
    const many = instances('many', 3, (i) => [0, 0, -i], material())
    many.geometry
      .setAttribute('row', perInstance([70000, 4, 0], Type))
      .setAttribute('weight', perInstance([5, 6, 7]))
    setPickOptions(many, { instanceIdAttribute: 'row', data: ({ instanceId }) => instanceId + 1 })
    rig.add(many)
    const hits = await expectUnits(rig, ['many:70000', 'many:4', 'many:0'])
    const facts = (hit) => [hit.data, interpolateAttribute(hit, 'weight'), Math.round(hit.point.z) + 0]
    expect(hits.map(facts)).toEqual([
      [70001, 5, 0],
      [5, 6, -1],
      [1, 7, -2],
    ])
  })

  test("a point's own featureId is its key, wherever its row moves", async () => {
    const rig = await open()
    const points = rig.add(dots([7, 8, 9]))
    const before = (await rig.pick()).hits
    points.geometry = dots([9, 8]).geometry
    rig.render()
    const after = (await rig.pick()).hits
    expect([after.map(label), keys(after)]).toEqual([['dots:1:8', 'dots:0:9'], keys(before.slice(1))])
  })

  test('points that share a featureId stay units of their own', async () => {
    const rig = await open()
    rig.add(dots([2, 1, 2]))
    expect(new Set(keys((await rig.pick()).hits)).size).toBe(3)
  })
}
