// three draws any object that has its flags and a few fields. Such a class may lack all the rest.
import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { raycastAll } from 'pickable-scene/core'
import { basic, label, named, quad, range, sharedRig } from '../support/rig.ts'

test('a group that poses as a LOD, only to be updated for each frame', () => {
  const rig = sharedRig()
  rig.add(Object.assign(new THREE.Group(), { isLOD: true, autoUpdate: true, update() {} }).add(quad('tile')))
  const ray = new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 5), new THREE.Vector3(0, 0, -1))
  expect([rig.labels(), rig.labels({ engine: 'cpu' }), raycastAll(ray, rig.scene).map(label)]).toEqual(
    range(3).map(() => ['tile']),
  )
})

test('a mesh that poses as a SkinnedMesh', () => {
  const rig = sharedRig()
  const mesh = quad('skin')
  mesh.geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(Array(16).fill(0), 4))
  mesh.geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      range(16).map((at) => +(at % 4 === 0)),
      4,
    ),
  )
  const bone = new THREE.Bone()
  const skeleton = new THREE.Skeleton([bone])
  Object.assign(mesh, {
    isSkinnedMesh: true,
    skeleton,
    bindMatrix: new THREE.Matrix4(),
    bindMatrixInverse: new THREE.Matrix4(),
  })
  rig.add(mesh, bone.translateX(3))
  for (const engine of ['gpu', 'cpu'])
    expect([rig.labels({ engine }), rig.labels({ x: 78, engine })]).toEqual([[], ['skin']])
})

test('a mesh that poses as a BatchedMesh is one unit', () => {
  const rig = sharedRig()
  const real = new THREE.BatchedMesh(2, 4, 6, basic())
  const shape = real.addGeometry(new THREE.PlaneGeometry(2, 2))
  for (const x of [-3, 3])
    real.setMatrixAt(real.addInstance(shape), new THREE.Matrix4().makeTranslation(x, 0, 0))
  rig.add(real).removeFromParent()
  const mesh = Object.assign(named(new THREE.Mesh(real.geometry, real.material), 'alike'), {
    isBatchedMesh: true,
  })
  for (const [name, value] of Object.entries(real))
    if (/^_(multiDraw|\w+Texture)/.test(name)) mesh[name] = value
  rig.add(mesh)
  expect([18, 48, 78].map((x) => rig.labels({ x }))).toEqual([['alike'], [], ['alike']])
})

test('an object that throws when the CPU reads it is left out by name', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const rig = sharedRig()
  const odd = rig.add(quad('odd', 1), quad('sound'))
  Object.defineProperty(odd.geometry.attributes.position, 'version', {
    get() {
      throw new Error('mine')
    },
  })
  odd.raycast = () => {}
  const { hits, complete } = rig.picker.pickSync({ ...rig.centre, engine: 'cpu' })
  expect([hits.map(label), complete]).toEqual([['sound'], false])
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(/Mesh "odd" is not picked: reading it threw: mine/)],
  ])
})
