import * as THREE from 'three'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { raycastAll, setPickOptions } from 'pickable-scene/core'
import { createRig, label, range } from '../support/rig.ts'
import { expectHitWhereDrawn } from './coverage.ts'
import { withInstancedMesh2 } from './withInstancedMesh2.ts'

let InstancedMesh2, restore
beforeAll(async () => ({ InstancedMesh2, restore } = await withInstancedMesh2()))
afterAll(() => restore())

function row({ renderer }, name, y = 0, material = new THREE.MeshNormalMaterial()) {
  const mesh = new InstancedMesh2(new THREE.BoxGeometry(1.6, 1.6, 1), material, { capacity: 128, renderer })
  mesh.addInstances(100, (instance, id) => instance.position.set(2 * id, y, 0))
  return Object.assign(mesh, { name, sortObjects: true })
}

test.each(['gpu', 'cpu'])(
  "a hit names the instance's own id, wherever the camera is, on the %s",
  async (engine) => {
    const rig = createRig()
    const mesh = row(rig, 'row')
    setPickOptions(mesh, { data: ({ instanceId }) => `row ${instanceId}` })
    for (const id of [50, 51, 97]) {
      rig.camera.position.x = 2 * id
      rig.add(mesh)
      const hits = await expectHitWhereDrawn(rig, mesh, { engine })
      for (const { instanceId, point, data } of hits)
        expect([instanceId, data]).toEqual([Math.round(point.x / 2), `row ${instanceId}`])
      const [hit] = rig.picker.pickSync({ ...rig.centre, engine }).hits
      const [byRay] = raycastAll(
        new THREE.Raycaster(rig.camera.position, new THREE.Vector3(0.001, -0.002, -1)),
        rig.scene,
      )
      expect([label(hit), hit.key, hit.face.normal.z]).toEqual([`row:${id}`, byRay.key, 1])
    }
    mesh.setVisibilityAt(97, false)
    rig.render()
    const { units } = await rig.picker.pickRegion({ rect: { x: 0, y: 0, width: 96, height: 72 }, engine })
    expect(units.map(label).sort()).toEqual([95, 96, 98, 99].map((id) => `row:${id}`))
  },
)

test('two of them may share a material, and one may have colours and levels of detail', async () => {
  const rig = createRig()
  const material = new THREE.MeshBasicMaterial()
  const meshes = [
    row(rig, 'upper', 2, material),
    row(rig, 'lower', 0, material),
    row(rig, 'detailed', -2, material),
  ]
  for (const id of range(100)) meshes[2].setColorAt(id, 'red')
  meshes[2].addLOD(new THREE.PlaneGeometry(1.6, 1.6), material, 10.5)
  rig.camera.position.x = 40
  rig.add(...meshes)
  for (const mesh of meshes) {
    for (const { instanceId, point } of await expectHitWhereDrawn(rig, mesh))
      expect(instanceId).toBe(Math.round(point.x / 2))
  }
})
