// What users and libraries do to any mesh, compared with a plain mesh of the same ground.
import * as THREE from 'three'
import { expect, test } from 'vitest'
import { grid, oneColor } from '../grounds.ts'
import { addTerrain } from './terrainRig.ts'
import { createTwins, textureOf } from './twins.ts'
import { createYard } from './yard.ts'

test('under scene.overrideMaterial it draws as a plain mesh', async () => {
  const { rig, expectAlike } = await createTwins()
  rig.scene.overrideMaterial = new THREE.MeshNormalMaterial()
  expectAlike('normals')
})

test.each([
  ['map', textureOf((x, y) => [x * 32, y * 32, 200])],
  ['normalMap', textureOf((x, y) => [40 + x * 24, 200 - y * 20, 220])],
  ['bumpMap', textureOf((x, y) => [20 * x + 10 * y])],
  ['flatShading', true],
])('its material takes %s as any does', async (name, value) => {
  const { terrain, mesh, expectAlike } = await createTwins()
  for (const { material } of [terrain, mesh]) Object.assign(material, { [name]: value, bumpScale: 9 })
  expectAlike(name)
})

test('terrains that share their shaders each draw their own ground, also under an override material', async () => {
  const yard = await createYard({ size: [20, 20] })
  const other = await addTerrain(yard, {
    heightmap: grid(9, 9, () => 0),
    size: [20, 20],
    ...oneColor('lime'),
  })
  other.position.x = 22
  other.cut({ x: 0, z: 0, radius: 3 })
  yard.floor.visible = false
  const colorAt = yard.look()
  expect([colorAt(0, 0, 0), colorAt(22, 0, 8), colorAt(22, 0, 0)]).toEqual(['white', 'green', 'black'])
  yard.terrain.dispose()
  yard.scene.overrideMaterial = new THREE.MeshNormalMaterial()
  const normalAt = yard.look()
  expect([normalAt(0, 0, 0), normalAt(22, 0, 0)]).toEqual(['black', 'black'])
  expect(normalAt(22, 0, 8)).not.toBe('black')
})
