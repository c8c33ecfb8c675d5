import { createTerrain, createTiledTerrain, raycastAll, raycastNearest } from 'pickable-scene/core'
import * as THREE from 'three'
import { expect, test, vi } from 'vitest'
import { cameraAt, createWorld, gridOf, hills, PLAIN, showTo } from './worlds.ts'

const SMALL = { tileSize: 32, samples: 33 }
const HILLS = { ...SMALL, tiles: (square) => gridOf(hills, square) }
const OVERLOOK = () => cameraAt([10, 45, 10], [200, 0, 150], 2000)

async function settledWorld(options, camera = OVERLOOK(), height = 100) {
  const world = createWorld(options)
  showTo(world.terrain, camera, height)
  await world.terrain.settled()
  return world
}

test('the drawn tiles cover the view once, finest near the camera', async () => {
  const { tilesAt } = await settledWorld(HILLS)
  const levels = [20, 60, 150, 400, 1200].map((along) =>
    tilesAt(along, along * 0.75).map(({ level }) => level),
  )
  expect(levels.map((found) => found.length)).toEqual([1, 1, 1, 1, 1])
  expect(levels[0]).toEqual([0])
  expect(levels.flat()).toEqual(levels.flat().toSorted((a, b) => a - b))
  expect(levels[4][0]).toBeGreaterThan(2)
})

test('samples equal those of one terrain of the same data, also on borders', async () => {
  const biomeAt = (x, z) => (Math.sin(x / 9) + Math.cos(z / 13) > 0 ? 1 : 2)
  const altitude = [{ upTo: 3, texture: 'grass' }, { texture: 'snow' }]
  const look = {
    biomes: { 1: { altitude }, 2: { altitude, gradient: [{ slope: [30, 90], texture: 'rock' }] } },
    noise: { altitude: 8, slope: 10 },
    biomeBlend: 14,
  }
  const tiles = (square) => ({ heights: gridOf(hills, square), biomes: gridOf(biomeAt, square) })
  const { terrain } = await settledWorld(
    { ...SMALL, ...look, tiles },
    cameraAt([64, 120, 64], [64, 0, 63]),
    400,
  )
  const square = { x: 0, z: 0, size: 128, samples: 129 }
  const grid = (at) => ({ width: 129, height: 129, data: gridOf(at, square) })
  const whole = await createTerrain({ heightmap: grid(hills), biomeMap: grid(biomeAt), ...look })
  for (let x = 28; x <= 100; x += 1.5) {
    for (const z of [31.5, 32, 50.25, 63.75, 64, 65])
      expect(terrain.sample(x, z)).toEqual(whole.sample(x - 64, z - 64))
  }
})

test('the built-in rules are the same for all tiles and biomes, wherever the camera starts', async () => {
  const tiles = (square) => ({
    heights: gridOf((x, z) => hills(x, z) + x / 4, square),
    biomes: gridOf(() => 7, square),
  })
  const here = await settledWorld({ ...SMALL, tiles })
  const there = await settledWorld({ ...SMALL, tiles }, cameraAt([9000, 2400, 0], [9000, 0, 1]))
  expect(here.terrain.database.getBiome(7).altitude.at(-1).texture).toBe('snow')
  expect(there.terrain.database.toJSON()).toEqual(here.terrain.database.toJSON())
  expect(there.terrain.sample(9000, 0).texture).toBe('snow')
})

test('a ray meets the ground once at a border, and never slips between two levels', async () => {
  const { terrain, tiles } = await settledWorld(HILLS)
  const down = new THREE.Raycaster(new THREE.Vector3(32, 500, 32), new THREE.Vector3(0, -1, 0))
  const [hit, ...others] = raycastAll(down, terrain)
  expect([hit.object, others]).toEqual([terrain, []])
  expect(hit.terrain).toEqual(terrain.sample(32, 32))

  const drawnAt = (x, z) =>
    raycastNearest(new THREE.Raycaster(new THREE.Vector3(x, 500, z), down.ray.direction), terrain)
  let steps = 0
  for (const { x, z, size } of tiles.values()) {
    const at = z + 0.37 * size[1]
    const [west, east] = [drawnAt(x - 1e-3, at)?.point.y, drawnAt(x + 1e-3, at)?.point.y]
    if (!(east - west > 0.1)) continue
    const level = new THREE.Raycaster(
      new THREE.Vector3(x - 1e-3, (west + east) / 2, at),
      new THREE.Vector3(1, 0, 0),
    )
    expect(raycastNearest(level, terrain)?.point.x).toBeCloseTo(x, 5)
    steps++
  }
  expect(steps).toBeGreaterThan(0)
})

test('a parent shows until its children arrive, the nearest come first, and unwanted ones are aborted', async () => {
  const waiting = []
  const tiles = (square) =>
    square.size > 32 ? gridOf(hills, square) : new Promise(() => waiting.push(square))
  const { terrain, tilesAt, errors } = createWorld({ ...SMALL, ...PLAIN, tiles })
  showTo(terrain, OVERLOOK(), 200)
  await vi.waitFor(() => expect(tilesAt(20, 20).map(({ level }) => level)).toEqual([1]), 30_000)
  await vi.waitFor(() => expect(waiting[0]).toMatchObject({ x: 0, z: 0 }), 30_000)
  showTo(terrain, cameraAt([9000, 3000, 0], [9000, 0, 1]))
  await terrain.settled()
  expect(waiting.filter(({ signal }) => !signal.aborted)).toEqual([])
  expect(errors).toEqual([])
})

test('once the coarsest tiles have come, the levels below them load side by side', async () => {
  const sizes = []
  const tiles = (square) => {
    sizes.push(square.size)
    return square.size === sizes[0] ? gridOf(() => 0, square) : new Promise(() => {})
  }
  const { terrain } = createWorld({ ...SMALL, ...PLAIN, tiles })
  showTo(terrain, cameraAt([10, 20, 10], [60, 0, 40], 500))
  await vi.waitFor(() => expect(new Set(sizes).size).toBeGreaterThan(2), 30_000)
})

test('tiles that all come at once show no coarse ground first', async () => {
  vi.useFakeTimers({ toFake: ['performance'] })
  const { terrain, tiles } = createWorld({ ...HILLS, ...PLAIN })
  const unloaded = vi.fn()
  terrain.addEventListener('tileunload', unloaded)
  showTo(terrain, OVERLOOK())
  await terrain.settled()
  expect(tiles.size).toBeGreaterThan(4)
  expect(unloaded).not.toHaveBeenCalled()
})

test('a flight over 1,000 tiles stays under the memory limit, and dispose frees them all', async () => {
  let made = 0
  const memoryLimit = 12e6
  const tiles = ({ samples }) => new Float32Array(samples ** 2).fill(++made % 3)
  const { terrain, tiles: drawn, tilesAt } = createWorld({ ...SMALL, ...PLAIN, tiles, memoryLimit })
  let most = 0
  terrain.addEventListener('change', () => queueMicrotask(() => (most = Math.max(most, terrain.memoryUsed))))
  for (let x = 0; made < 1000; x += 90) {
    showTo(terrain, cameraAt([x, 20, 10], [x + 60, 0, 10], 300), 400)
    await terrain.settled()
    expect(tilesAt(x + 30, 10)).toHaveLength(1)
  }
  expect(most).toBeLessThanOrEqual(memoryLimit)
  expect(most).toBeGreaterThan(memoryLimit / 2)
  terrain.dispose()
  expect([terrain.memoryUsed, drawn.size, terrain.sample(0, 0)]).toEqual([0, 0, null])
})

test('loadHeight answers from the finest tile with no frame, and rejects once disposed', async () => {
  const { terrain } = createWorld(HILLS)
  expect(terrain.sample(1e6, -77)).toBeNull()
  expect(await terrain.loadHeight(1e6, -77)).toBe(Math.fround(hills(1e6, -77)))
  expect(terrain.sample(1e6, -77).altitude).toBe(Math.fround(hills(1e6, -77)))
  expect(terrain.toLonLat(0, 0)).toBeNull()
  const pending = terrain.loadHeight(-5000, 0)
  terrain.dispose()
  await expect(pending).rejects.toMatchObject({ code: 'disposed' })
})

test('a tile event gives the heights from edge to edge, and a new look loads no tile', async () => {
  const tiles = vi.fn(HILLS.tiles)
  const { terrain, tilesAt } = await settledWorld({ ...SMALL, tiles })
  expect(tilesAt(40, 8)[0].getHeights().data).toEqual(gridOf(hills, { x: 32, z: 0, size: 32, samples: 33 }))
  tiles.mockClear()
  await terrain.update({ ...PLAIN, biomeBlend: 30 })
  await terrain.settled()
  expect([terrain.sample(40, 8).texture, tilesAt(40, 8).length, tiles.mock.calls]).toEqual(['green', 1, []])
})

test('a function that throws or gives too few heights raises one error for that tile', async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const tiles = (square) => {
    if (square.size === 32 && square.z === 0 && square.x === 0) throw new Error('no luck')
    return square.size === 32 && square.z === 0 && square.x === 32 ? [1, 2] : gridOf(hills, square)
  }
  const { errors, tilesAt } = await settledWorld({ ...SMALL, tiles })
  expect(errors.map(({ message }) => message)).toEqual([
    'The tile at (0, 0) of size 32 could not be made: no luck',
    'The tile at (32, 0) of size 32 must have 1089 heights; got 2.',
  ])
  expect(tilesAt(8, 8)[0].getHeights().data[2 * 33 + 4]).toBe(Math.fround(hills(4, 2)))
  expect(console.error).toHaveBeenCalledOnce()
  vi.mocked(console.error).mockClear()
})

test.each([
  [{ tiles: '/dem/{z}/{x}.png' }, 'must be a URL with {z}, {x} and {y}'],
  [{ tiles: '/{z}/{x}/{y}', origin: [44, -171] }, "origin's latitude"],
  [{ tiles: '/{z}/{x}/{y}', tileSize: 5 }, 'only for tiles from a function'],
  [{ tiles: '/{z}/{x}/{y}', encoding: 'mapbox' }, 'encoding must be'],
  [{ ...HILLS, samples: 100 }, 'samples must be 33'],
  [{ ...HILLS, memoryLimit: 256 }, 'in bytes'],
  [{ ...HILLS, blendRadius: 99 }, 'blendRadius'],
  [{ ...HILLS, heightmap: 'a.png' }, 'no field'],
])('refuses %j', (options, message) => {
  expect(() => createTiledTerrain(options)).toThrow(message)
})
