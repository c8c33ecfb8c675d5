import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { sharedRig } from '../../support/rig.ts'
import { addTerrain, createTopView, differingBytes, image } from '../render/terrainRig.ts'
import { lonLatOf, terrariumTile, tileOf } from './webTiles.ts'
import { createWorld, gridOf, hills, PLAIN } from './worlds.ts'

const SMALL = { tileSize: 32, samples: 33 }

async function settle(rig, terrain) {
  rig.add(terrain)
  await terrain.settled()
  return rig.frame()
}

function aim({ camera }, from, to) {
  camera.position.fromArray(from)
  camera.lookAt(...to)
}

test('at one level the picture and its shadows are those of one terrain', async () => {
  const rig = createTopView(24, 96)
  const sun = new THREE.DirectionalLight('white', 2)
  sun.position.set(-30, 14, 8)
  sun.castShadow = rig.renderer.shadowMap.enabled = true
  Object.assign(sun.shadow.camera, { left: -20, right: 20, top: 20, bottom: -20 })
  rig.ambient.intensity = 1
  rig.scene.add(sun)
  // Rough enough that one terrain is drawn at full detail too.
  const bumps = (x, z) => 4 * Math.sin(x / 3) * Math.cos(z / 4) + 0.5 * Math.sin(2.5 * x)
  const biomeAt = (x, z) => (x + z > 2 ? 1 : 0)
  const look = {
    biomes: {
      0: { altitude: [{ upTo: 0, texture: 'grass' }, { texture: 'snow' }] },
      1: { altitude: [{ texture: 'forest' }], gradient: [{ slope: [30, 90], texture: 'rock' }] },
    },
    biomeBlend: 6,
  }
  const tiles = (square) => ({ heights: gridOf(bumps, square), biomes: gridOf(biomeAt, square) })
  const world = createWorld({ ...SMALL, ...look, tiles })
  const tiled = await settle(rig, world.terrain)
  expect([world.tilesAt(-1, -1), world.tilesAt(1, 1)].flat().map(({ key }) => key)).toEqual([
    '0/-1/-1',
    '0/0/0',
  ])
  world.terrain.dispose()

  const grid = (at) => ({
    width: 65,
    height: 65,
    data: gridOf(at, { x: -32, z: -32, size: 64, samples: 65 }),
  })
  const whole = await addTerrain(rig, { heightmap: grid(bumps), biomeMap: grid(biomeAt), ...look })
  expect(differingBytes(tiled, rig.frame(), 2)).toBe(0)
  whole.castShadow = false
  expect(differingBytes(tiled, rig.frame(), 2)).toBeGreaterThan(500)
})

test('no pixel shows through between levels, and picks see one unit', async () => {
  const rig = sharedRig()
  const rough = (x, z) => hills(x, z) / 3 + 2 * Math.sin(x * 1.9) * Math.sin(z * 2.3)
  const { terrain, tiles } = createWorld({
    ...SMALL,
    ...PLAIN,
    tiles: (square) => gridOf(rough, square),
    cellPixels: 2,
  })
  for (const [x, z] of [
    [70, 40],
    [-45, 60],
  ]) {
    aim(rig, [3, 42, 5], [x, -20, z])
    const bytes = await settle(rig, terrain)
    expect(new Set([...tiles.values()].map(({ level }) => level)).size).toBeGreaterThan(2)
    expect(bytes.filter((alpha, i) => i % 4 === 3 && alpha < 255)).toHaveLength(0)
  }
  const { hits } = rig.picker.pickSync({ ...rig.centre, radius: 30 })
  expect(hits.map(({ object }) => object)).toEqual([terrain])
  expect(Math.abs(hits[0].terrain.altitude - hits[0].point.y)).toBeLessThan(1.5)
})

test('ground 1,000 km from the origin looks as it does at the origin', async () => {
  const rig = sharedRig()
  rig.scene.add(new THREE.AmbientLight('white', 3))
  const frames = []
  for (const away of [0, 2 ** 20]) {
    const tiles = (square) => gridOf((x, z) => hills(x - away, z) / 9, square)
    const { terrain } = createWorld({ ...SMALL, tiles, biomes: { 0: { altitude: [{ texture: 'rock' }] } } })
    aim(rig, [away + 0.013, 4, 0.021], [away + 2, 0, 2])
    frames.push(await settle(rig, terrain))
    terrain.dispose()
  }
  expect(new Set(frames[0]).size).toBeGreaterThan(20)
  expect(differingBytes(frames[0], frames[1], 1)).toBe(0)
})

test('tiles that leave free their textures and geometries', async () => {
  const rig = sharedRig()
  const before = { ...rig.renderer.info.memory }
  const tiles = (square) => gridOf(() => 0, square)
  const { terrain } = createWorld({ ...SMALL, ...PLAIN, tiles, memoryLimit: 2e6 })
  const counts = []
  for (let x = 0; x < 12_000; x += 1000) {
    aim(rig, [x, 20, 0], [x, 0, 1])
    await settle(rig, terrain)
    counts.push(rig.renderer.info.memory.geometries - before.geometries)
  }
  // A tile has two, and nine tiles fit.
  expect(Math.max(...counts)).toBeLessThanOrEqual(2 * 9 + 1)
  terrain.dispose()
  expect(rig.renderer.info.memory.geometries).toBe(before.geometries)
  // three keeps one texture of its own for standard materials.
  expect(rig.renderer.info.memory.textures).toBeLessThanOrEqual(before.textures + 1)
})

test("imagery lies on its tiles, or is its parent's, and a trail over it is named in hits", async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const rig = createTopView(256, 64)
  const [west, east] = [lonLatOf(18, 80_000.2, 95_001), lonLatOf(18, 80_001.8, 95_001)]
  const trail = {
    type: 'Feature',
    properties: { name: 'Ridge' },
    geometry: { type: 'LineString', coordinates: [west, east] },
  }
  async function fetch(url) {
    const [zoom, x, y] = tileOf(url)
    if (url.startsWith('/dem')) return new Response(terrariumTile(() => 20, [zoom, x, y]))
    if (url === '/map/18/80001/95001.png') return new Response(null, { status: 404 })
    const canvas = new OffscreenCanvas(8, 8)
    const colourAt = (_, row) => (zoom < 18 ? [0, 0, 255] : [255 * (x & 1), row < 4 ? 255 : 0, 0])
    canvas.getContext('2d').putImageData(image(8, 8, colourAt), 0, 0)
    return new Response(await canvas.convertToBlob())
  }
  const { terrain, errors } = createWorld({
    ...PLAIN,
    tiles: '/dem/{z}/{x}/{y}.png',
    imagery: '/map/{z}/{x}/{y}.png',
    fetch,
    encoding: 'terrarium',
    origin: lonLatOf(18, 80_001, 95_001),
    minZoom: 17,
    maxZoom: 18,
    cellPixels: 1,
    overlays: [{ geojson: trail, color: 'white', width: 4 }],
  })
  await settle(rig, terrain)
  const at = rig.look()
  const channels = (x, z) =>
    at(x, z)
      .slice(0, 3)
      .map((value) => Number(value > 128))
      .join('')
  expect([channels(-50, -80), channels(50, -80), channels(50, -30), channels(50, 50)]).toEqual([
    '010',
    '110',
    '100',
    '001',
  ])
  expect([-60, -2, 2, 60].map((x) => channels(x, 2))).toEqual(['111', '111', '111', '111'])
  const featuresAt = (y) => rig.picker.pickSync({ x: 40, y, radius: 0 }).hits[0].terrain.overlayFeatures
  expect([featuresAt(32), featuresAt(40)]).toMatchObject([
    [{ properties: { name: 'Ridge' }, overlay: 0 }],
    [],
  ])
  expect(errors).toHaveLength(1)
  vi.mocked(console.error).mockClear()
})

test("a shader reads the whole terrain's position on every tile, and its uniforms are live", async () => {
  const rig = createTopView(64, 32)
  const uniforms = { edge: { value: 20 } }
  const shader = {
    uniforms,
    fragment: 'uniform float edge; if (position.x > edge) albedo = vec3(1.0, 0.0, 0.0);',
  }
  const { terrain } = createWorld({
    ...SMALL,
    ...PLAIN,
    shader,
    tiles: (square) => gridOf(() => 0, square),
    cellPixels: 0.5,
  })
  await settle(rig, terrain)
  const redAt = (at) => [-25, -5, 15, 25].map((x) => at(x, 9)[0] > 200)
  expect(redAt(rig.look())).toEqual([false, false, false, true])
  uniforms.edge.value = -10
  expect(redAt(rig.look())).toEqual([false, true, true, true])
})
