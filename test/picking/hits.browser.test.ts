import * as THREE from 'three'
import { expect, test } from 'vitest'
import { interpolateAttribute } from 'pickable-scene/core'
import { basic, createRig, label, named, quad, shader } from '../support/rig.ts'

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
