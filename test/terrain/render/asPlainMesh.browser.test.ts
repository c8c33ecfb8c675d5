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

const colors = textureOf((x, y) => [x * 32, y * 32, 200])
const tilts = textureOf((x, y) => [40 + x * 24, 200 - y * 20, 220])
/** Never mirror-like: a sharp highlight would magnify the small difference between the twins' normals. */
const roughnesses = textureOf((x, y) => [0, 255 - y * 18, 0])

test.each([
  ['a map', { map: colors }],
  ['a normalMap', { normalMap: tilts }],
  ['a bumpMap', { bumpMap: colors, bumpScale: 9 }],
  ['flatShading', { flatShading: true }],
  ['flatShading and a normalMap', { flatShading: true, normalMap: tilts }],
  ['a normalMap, from below', { normalMap: tilts, side: THREE.DoubleSide }, { isFromBelow: true }],
  ['maps of its finish', { roughnessMap: roughnesses, metalnessMap: colors, metalness: 1 }],
  ['maps of its light', { lightMap: tilts, emissiveMap: colors, emissive: 'gray' }],
])('its material takes %s as any does', async (name, settings, { isFromBelow } = {}) => {
  const { rig, terrain, mesh, expectAlike } = await createTwins()
  for (const { material } of [terrain, mesh]) material.setValues(settings)
  if (isFromBelow) {
    for (const ground of [terrain, mesh]) ground.rotation.x = Math.PI
    // The sun grazes this side, and near black the sRGB curve magnifies the least difference of normals.
    rig.scene.add(new THREE.AmbientLight('white', 0.5))
  }
  expectAlike(name)
})

test('an alphaMap cuts it out of the picture, shadows and picks', async () => {
  const { terrain, look, namesAt } = await createYard()
  const alphaMap = textureOf((x, y) => (x > 1 && x < 6 && y > 1 && y < 6 ? [0, 0, 0] : [255, 255, 255]))
  terrain.material.setValues({ alphaMap, alphaTest: 0.5 })
  const colorAt = look()
  expect([colorAt(-8, -10, 0), colorAt(12, -10, 0), colorAt(24, 0, 0)]).toEqual(['red', 'black', 'white'])
  expect([await namesAt(0, 0, 0), await namesAt(24, 0, 0)]).toEqual([['floor'], ['ground', 'floor']])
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
