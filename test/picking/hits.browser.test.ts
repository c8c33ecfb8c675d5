import * as THREE from 'three'
import { expect, test } from 'vitest'
import { interpolateAttribute } from 'pickable-scene/core'
import { seeded } from '../support/random.ts'
import { compareWithRaycaster } from '../support/raycaster.ts'
import { basic, box, createRig, instances, label, named, quad, range, shader } from '../support/rig.ts'

function jumble(seed, material) {
  const random = seeded(seed)
  const shapes = [
    new THREE.TorusKnotGeometry(1, 0.4, 40, 8),
    new THREE.IcosahedronGeometry(1.3, 1),
    new THREE.BoxGeometry(2, 2, 2),
  ]
  for (const shape of shapes)
    shape.setAttribute('uv1', shape.attributes.uv.clone().applyMatrix3(new THREE.Matrix3().makeScale(2, 3)))
  const batch = new THREE.BatchedMesh(3, 100, 100, basic())
  batch.addGeometry(new THREE.PlaneGeometry())
  batch.addGeometry(new THREE.BoxGeometry(2, 1, 1))
  for (const i of range(3))
    batch.setMatrixAt(batch.addInstance(1), new THREE.Matrix4().makeRotationY(i).setPosition(i, i, -i))
  const objects = [
    ...shapes.map((shape) => new THREE.Mesh(shape, material({ side: THREE.DoubleSide }))),
    box(
      'sides',
      0,
      range(6).map(() => material()),
    ),
    instances('many', 4, (i) => [i - 2, 0, -i], material(), shapes[0]),
    batch,
    new THREE.Sprite(),
  ]
  for (const object of objects) {
    object.position.set(random() * 5 - 2.5, random() * 3 - 1.5, random() * 6 - 4)
    object.rotation.set(random() * 6, random() * 6, 0)
    object.scale.set(
      0.6 + random(),
      (0.6 + random()) * (random() < 0.3 && !object.isSprite ? -1 : 1),
      0.6 + random(),
    )
  }
  return objects
}

test.each([1, 2, 3])("hits at every depth are the Raycaster's, seed %i", (seed) => {
  const rig = createRig({ width: 320, height: 240 })
  rig.add(...jumble(seed, basic))
  for (const engine of ['gpu', 'cpu']) {
    const { same, other } = compareWithRaycaster(rig, { step: 13, engine, tolerance: 1e-3 })
    expect(same).toBeGreaterThan(100)
    // Only a pixel within rounding of an edge may name the neighbouring triangle.
    expect(other / same).toBeLessThan(engine === 'cpu' ? 1e-9 : 0.04)
  }
})

test('a shader that moves and turns a mesh leaves its face, barycentrics and uv true', () => {
  const [moved, placed] = [createRig(), createRig()]
  const geometry = new THREE.PlaneGeometry(4, 4, 3, 3)
  moved.add(new THREE.Mesh(geometry, shader('p.xz = vec2(0.8 * p.x + 1.0, -0.6 * p.x);')))
  placed.add(named(new THREE.Mesh(geometry, basic()), 'placed', 1)).rotateY(Math.acos(0.8))
  placed.render()
  for (const at of [
    { x: 50, y: 33 },
    { x: 66, y: 47 },
    { x: 44, y: 22 },
  ]) {
    const [[ours], [expected]] = [moved, placed].map((rig) => rig.picker.pickSync(at).hits)
    expect(ours.faceIndex).toBe(expected.faceIndex)
    for (const name of ['point', 'barycoord', 'uv'])
      expect(ours[name].distanceTo(expected[name]), name).toBeLessThan(0.01)
    expect(ours.worldNormal.distanceTo(new THREE.Vector3(0.6, 0, 0.8))).toBeLessThan(0.01)
    expect(interpolateAttribute(ours, 'uv').distanceTo(ours.uv)).toBeLessThan(1e-9)
  }
})

test('pick gives what pickSync does, for the scene and the camera as they stood', async () => {
  const rig = createRig()
  const [front] = [quad('front', 1), quad('back')].map((mesh) => rig.add(mesh))
  const later = rig.picker.pick(rig.centre)
  const now = rig.picker.pickSync(rig.centre)
  front.position.x = rig.camera.position.y = 50
  rig.render()
  const { hits, complete } = await later
  expect(hits.map(label)).toEqual(['front', 'back'])
  expect(hits).toEqual(now.hits)
  expect(complete).toBe(true)
  expect(hits[0]).toMatchObject({ pixelDistance: 0, owner: front, worldNormal: { z: 1 } })
  expect(hits[0].camera).toBe(rig.camera)
})
