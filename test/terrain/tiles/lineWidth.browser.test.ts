import { createTerrain } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, onTestFinished, test } from 'vitest'
import { aim, createLitRig, screenOf, settle } from './views.ts'
import { createWorld, gridOf } from './worlds.ts'

const WIDTH = 5
/** Far from the middle of the ground, where 32-bit floats are coarse. */
const [X, Z] = [11_008, -9216]
const gentle = (x, z) => 0.1 * (x - X) + 0.05 * (z - Z)

/** A straight trail of many points through (X, Z), from south-west to north-east. */
const trail = Array.from({ length: 801 }, (_, i) => [X + 30 * (i - 400), Z - 40 * (i - 400)])
const LOOK = {
  textures: { ground: { color: 'black' } },
  biomes: { 0: { altitude: [{ texture: 'ground' }] } },
  overlays: [{ geojson: { type: 'LineString', coordinates: trail }, color: 'red', width: WIDTH }],
}

async function createGrid(altitudeAt, size = 64_000, samples = 65) {
  const data = gridOf(altitudeAt, { x: -size / 2, z: -size / 2, size, samples })
  const heightmap = { width: samples, height: samples, data }
  const terrain = await createTerrain({ ...LOOK, heightmap, size: [size, size] })
  onTestFinished(() => terrain.dispose())
  return terrain
}

const createTiles = (altitudeAt) =>
  createWorld({ ...LOOK, tiles: (square) => gridOf(altitudeAt, square), tileSize: 64, samples: 33 }).terrain

/** Looks at (X, 0, Z). The angles are in degrees, and a bearing of 0 looks north. */
function view(rig, distance, fov, pitch, bearing) {
  const [polar, azimuth] = [90 - pitch, bearing].map(THREE.MathUtils.degToRad)
  const eye = new THREE.Vector3().setFromSphericalCoords(distance, polar, azimuth)
  Object.assign(rig.camera, { fov, near: distance / 10, far: 3 * distance }).updateProjectionMatrix()
  aim(rig, [X + eye.x, eye.y, Z + eye.z], [X, 0, Z])
}

const linear = (byte) => new THREE.Color().setRGB(byte / 255, 0, 0, THREE.SRGBColorSpace).r

/** Even black ground reflects a little, and alike in red and in green. */
const inkOf = (bytes, pixel) => linear(bytes[4 * pixel]) - linear(bytes[4 * pixel + 1])

/** The trail's width on the screen, measured across each of the rows or columns in the middle of the picture. */
function measureWidths(rig, bytes, slope) {
  const [from, to] = [399.999, 400.001].map((i) => [X + 30 * (i - 400), Z - 40 * (i - 400)])
  const onScreen = ([x, z]) => screenOf(rig, x, slope(x, z), z)
  const run = onScreen(to).sub(onScreen(from)).normalize()
  const isSteep = Math.abs(run.y) > Math.abs(run.x)
  const inkAt = (x, y) => inkOf(bytes, y * rig.width + x)
  return Array.from({ length: 24 }, (_, i) => {
    let ink = 0
    if (isSteep) for (let x = 0; x < rig.width; x++) ink += inkAt(x, rig.centre.y - 12 + i)
    else for (let y = 0; y < rig.height; y++) ink += inkAt(rig.centre.x - 12 + i, y)
    return ink * Math.max(Math.abs(run.x), Math.abs(run.y))
  })
}

/** The trail runs up the picture, across it, and aslant. A narrow view has the pixels of a large screen. */
const TILTED = [
  [40, 45, -37],
  [40, 25, 53],
  [3, 15, 10],
  [3, 15, 53],
]
const mountainside = (x, z) => 0.4 * (x - X) - 0.6 * (z - Z)
const LEVEL_WITH_THE_EYE = [
  [20, 0, -37],
  [20, 0, 0],
]

test.each([
  ['one terrain', createGrid, gentle, TILTED],
  ['tiles', createTiles, gentle, TILTED.slice(1, 3)],
  ['a mountainside', createGrid, mountainside, LEVEL_WITH_THE_EYE],
])('on %s a line is of even width in perspective, from 30 m and 25 km', async (_, create, slope, views) => {
  const rig = createLitRig()
  const terrain = await create(slope)
  const wrong = []
  for (const distance of [30, 25_000]) {
    for (const angles of views) {
      view(rig, distance, ...angles)
      const widths = measureWidths(rig, await settle(rig, terrain), slope)
      const [least, most] = [Math.min(...widths), Math.max(...widths)]
      if (least < WIDTH - 0.3 || most > WIDTH + 0.3) wrong.push({ distance, angles, least, most })
    }
  }
  expect(wrong).toEqual([])
})

test('on rough ground a line is whole, and no ink lies beside it', async () => {
  const rig = createLitRig()
  const rough = (x, z) => 110 * Math.sin(x / 310) * Math.cos(z / 270) + 25 * Math.sin(x / 90 + z / 110)
  const terrain = await createGrid(rough, 36_000, 385)
  view(rig, 25_000, 10, 30, 53)
  const bytes = await settle(rig, terrain)
  const line = trail.slice(300, 500).map(([x, z]) => screenOf(rig, x, terrain.heightAt(x, z), z))
  const inks = { within: [], beside: [] }
  for (let pixel = 0; pixel < rig.width * rig.height; pixel++) {
    const centre = new THREE.Vector2(pixel % rig.width, Math.floor(pixel / rig.width)).addScalar(0.5)
    const distance = Math.min(...line.map((point) => point.distanceTo(centre)))
    if (distance < WIDTH / 2 - 1) inks.within.push(inkOf(bytes, pixel))
    // Its edge is half a pixel soft, and the drawn ground may lie a pixel from the true one.
    if (distance > WIDTH / 2 + 1.5) inks.beside.push(inkOf(bytes, pixel))
  }
  expect(inks.within.length).toBeGreaterThan(2 * rig.width)
  expect(inks.within.filter((ink) => ink < 0.9)).toEqual([])
  expect(inks.beside.filter((ink) => ink > 0.1)).toEqual([])
})
