// What three draws without complaint must not stop a pick or a highlight, however little of it there is.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { Highlighter } from '../../src/picking/highlight/Highlighter.ts'
import { basic, box, createRig, label, named, shader } from '../support/rig.ts'

const EVERYWHERE = { rect: { x: 0, y: 0, width: 96, height: 72 }, through: true }

/** Both engines and a region find the box and nothing else, and marking `owner` tints it. */
async function expectOnlyBox(rig, owner) {
  expect([rig.labels(), rig.labels({ engine: 'cpu' })]).toEqual([['box'], ['box']])
  expect((await rig.picker.pickRegion(EVERYWHERE)).units.map(label)).toEqual(['box'])

  const greenAtCentre = () => rig.frame()[4 * (rig.centre.y * rig.width + rig.centre.x) + 1]
  expect(greenAtCentre()).toBe(255)
  rig.add(new Highlighter()).mark([{ object: owner }], 'red')
  expect(greenAtCentre()).toBeLessThan(128)
}

test.each([
  ['stock', basic],
  ['custom', shader],
])('objects with a %s material whose geometry has not arrived yet are passed over', async (_, material) => {
  const rig = createRig()
  const empties = [THREE.Points, THREE.Mesh, THREE.Line].map(
    (Kind) => new Kind(new THREE.BufferGeometry(), material()),
  )
  empties.push(new THREE.InstancedMesh(new THREE.BufferGeometry(), material(), 2))
  await expectOnlyBox(rig, rig.add(new THREE.Group().add(box('box'), ...empties)))
})

test('a list of materials may have gaps', async () => {
  const rig = createRig()
  const mesh = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), [null, undefined, null, null, basic()])
  await expectOnlyBox(rig, rig.add(named(mesh, 'box')))
})

test('a camera may leave the default layer out', async () => {
  const rig = createRig()
  const mesh = box('box')
  for (const { layers } of [rig.camera, mesh]) layers.set(3)
  await expectOnlyBox(rig, rig.add(mesh))
})
