import * as THREE from 'three'
import { expect, test } from 'vitest'
import { explainPick, setPickOptions } from 'pickable-scene/core'
import { basic, box, instances, named, quad } from '../../support/rig.ts'
import { createCpuRig } from './cpuRig.ts'

/** A box named "crate" under the centre, in a group named "shelf". */
function stage() {
  const rig = createCpuRig()
  const crate = box('crate')
  const shelf = rig.add(named(new THREE.Group(), 'shelf').add(crate))
  const request = { ...rig.centre, object: crate, engine: 'cpu' as const }
  const explain = () => {
    rig.render()
    return explainPick(rig.picker, request)
  }
  return { ...rig, crate, shelf, request, explain }
}

const keepBehind = (z) => [new THREE.Plane(new THREE.Vector3(0, 0, -1), z)]

/** In the order of the reasons: how to bring each about, and what its message must say. */
const OBSTACLES: [string, (staged) => unknown, RegExp][] = [
  ['not-in-scene', ({ shelf }) => shelf.removeFromParent(), /"crate".*"shelf".*Add it/],
  ['hidden', ({ shelf }) => (shelf.visible = false), /"crate".*"shelf".*visible to true/],
  ['layers', ({ crate }) => crate.layers.set(3), /"crate" is on layer 3.*sees layer 0.*layers\.enable/],
  ['disabled', ({ shelf }) => setPickOptions(shelf, { disabled: true }), /"crate".*"shelf".*disabled: false/],
  [
    'filtered',
    ({ request }) => (request.filter = ({ name }) => name !== 'crate'),
    /filter refuses Mesh "crate".*return true/,
  ],
  [
    'out-of-range',
    ({ camera }) => Object.assign(camera, { far: 5 }).updateProjectionMatrix(),
    /"crate".*depth of 9.*far plane at 5.*Raise camera\.far/,
  ],
  [
    'clipped',
    ({ renderer }) => (renderer.clippingPlanes = keepBehind(-2)),
    /"crate".*clippingPlanes of the renderer.*Move/,
  ],
  [
    'back-face',
    ({ crate }) => (crate.geometry = new THREE.PlaneGeometry().rotateY(Math.PI).translate(0, 0, 1)),
    /back of Mesh "crate".*DoubleSide/,
  ],
  ['transparent', ({ crate }) => (crate.material.colorWrite = false), /"crate".*colorWrite: false.*Set that/],
  [
    'too-deep',
    ({ add, request }) => (add(quad('door', 6)), (request.depth = 1)),
    /"crate".*depth is 1.*"door".*Raise depth/,
  ],
]

test.each(OBSTACLES.map(([reason], at) => [reason, at] as const))(
  '%s: alone, and before every later reason',
  async (reason, at) => {
    for (const obstacles of [[OBSTACLES[at]], OBSTACLES.slice(at)]) {
      const staged = stage()
      for (const [, bringAbout] of obstacles) bringAbout(staged)
      const message = expect.stringMatching(OBSTACLES[at][2])
      expect(await staged.explain()).toEqual({ hit: false, reason, message })
      staged.request.object = staged.shelf
      expect((await staged.explain()).reason).toBe(reason)
    }
  },
)

test('hit, and missed', async () => {
  const { explain, request, scene, crate, shelf } = stage()
  scene.add(quad('door', 3))
  expect(await explain()).toEqual({
    hit: true,
    reason: 'hit',
    message: 'Mesh "crate" is hit 2, behind Mesh "door".',
  })
  request.x += 40
  expect(await explain()).toEqual({
    hit: false,
    reason: 'missed',
    message: expect.stringMatching(/"crate".*\(160, 90\).*Raise radius/),
  })
  Object.assign(request, { radius: 20, object: shelf })
  expect((await explain()).hit).toBe(true)
  crate.removeFromParent()
  expect((await explain()).message).toMatch(/"shelf" draws nothing/)
})

test.each<[string, string, (staged) => unknown, RegExp]>([
  ['a hidden material', 'hidden', ({ crate }) => (crate.material.visible = false), /material\.visible/],
  [
    'one of several',
    'hidden',
    ({ crate }) => (crate.material = [0, 1, 2, 3, 4, 5].map((at) => basic({ visible: at !== 4 }))),
    /at that face/,
  ],
  [
    'a level of detail',
    'hidden',
    ({ crate, add }) => add(named(new THREE.LOD(), 'lod').addLevel(crate, 0).addLevel(quad('far'), 5)),
    /LOD "lod"/,
  ],
  [
    'a stale sphere',
    'hidden',
    ({ crate }) => (crate.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(90, 0, 0), 1)),
    /computeBoundingSphere/,
  ],
  [
    'a hit area',
    'hit',
    ({ crate }) => setPickOptions(Object.assign(crate, { visible: false }), { hitArea: true }),
    /first hit/,
  ],
  [
    'the near plane',
    'out-of-range',
    ({ crate }) => (crate.position.z = 8.7),
    /near plane at 0.5.*Lower camera\.near/,
  ],
  ['behind the camera', 'out-of-range', ({ crate }) => (crate.position.z = 20), /behind the camera/],
  [
    'an open section',
    'clipped',
    ({ crate }) => (crate.material.clippingPlanes = keepBehind(0)),
    /its material/,
  ],
  ['from within', 'back-face', ({ crate }) => crate.scale.setScalar(50), /DoubleSide/],
  [
    'a sibling that stands for it',
    'hit',
    ({ shelf, request }) => (shelf.add(quad('lid', 3)), (request.groupBy = () => shelf)),
    /part of Group "shelf"/,
  ],
  [
    'one instance',
    'filtered',
    ({ request, add }) =>
      Object.assign(request, {
        object: add(instances('tiles', 2, (at) => [3 - 3 * at, 0, 0])),
        filterUnit: ({ instanceId }) => instanceId !== 1,
      }),
    /filterUnit refuses Mesh "tiles" \(instanceId 1\)/,
  ],
])('%s is %s', async (_, reason, bringAbout, message) => {
  const staged = stage()
  bringAbout(staged)
  expect(await staged.explain()).toMatchObject({ reason, message: expect.stringMatching(message) })
})

test('in a group, the part under the pointer is the one that is explained', async () => {
  const { explain, request, crate, shelf, picker } = stage()
  shelf.add(named(box(''), 'beside', 3))
  request.object = shelf
  crate.visible = false
  expect((await explain()).message).toMatch(/^Mesh "crate" is hidden/)
  await expect(explainPick(picker, { ...request, object: undefined })).rejects.toThrow('object must be')
})
