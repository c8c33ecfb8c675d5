import { TextureDatabase, createTerrain } from 'pickable-scene/core'
import { Box3, Group } from 'three'
import { afterEach, expect, test, vi } from 'vitest'
import { expectRefusal, grid, oneColor } from './grounds.ts'

const flat = (altitude) => grid(3, 3, () => altitude)
const ascii = (altitude) =>
  `ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n${`${altitude} `.repeat(4)}`
const textures = { low: {}, high: {} }
const split = (upTo) => ({ 0: { altitude: [{ upTo, texture: 'low' }, { texture: 'high' }] } })

/** Serves `/N.asc` as a grid at altitude N, and never answers `/slow.asc`. */
function serve() {
  return vi
    .spyOn(globalThis, 'fetch')
    .mockImplementation(async (url: string) =>
      url.includes('slow') ? new Promise(() => {}) : new Response(ascii(parseInt(url.slice(1)))),
    )
}

afterEach(() => vi.restoreAllMocks())

test('size and height scale default from the heightmap', async () => {
  const boundsOf = async (options) => {
    const { min, max } = new Box3().setFromObject(await createTerrain(options), true)
    return [...min, ...max]
  }
  const heightmap = grid(11, 5, (x) => x / 10)
  expect(await boundsOf({ heightmap })).toEqual([-5, 0, -2, 5, 1, 2])
  expect(await boundsOf({ heightmap: { ...heightmap, cellSize: [2, 3] }, heightScale: -4 })).toEqual([
    -10, -4, -6, 10, 0, 6,
  ])
  expect(await boundsOf({ heightmap: { ...heightmap, normalized: true }, size: [300, 8] })).toEqual([
    -150, 0, -4, 150, 30, 4,
  ])
})

test('a file of real heights with no cell size is refused for the spike it makes, unless given a size', async () => {
  const heightmap = new Blob(['ncols 2\nnrows 2\n0 0 0 900'])
  await createTerrain({ heightmap, size: [5000, 5000] })
  await createTerrain({ heightmap, heightScale: 0.001 })
  await expectRefusal(() => createTerrain({ heightmap }), 'invalid-option', /size/)
})

test.each([
  [{ heightmap: { width: 8194, height: 2, data: [] } }, 'too-large', /8194×2.*8193/],
  [{ heightmap: { width: 3, height: 3, data: [1] } }, 'invalid-option', /9 values; got 1/],
  [{ heightmap: grid(1, 5, () => 0) }, 'invalid-option', /width/],
  [{ heightmap: undefined }, 'invalid-option', /heightmap/],
  [{ size: [0, 1] }, 'invalid-option', /size\[0\]/],
  [{ heightScale: NaN }, 'invalid-option', /heightScale/],
  [{ blendRadius: 9 }, 'invalid-option', /blendRadius.*0 to 8/],
  [{ biomeMap: { width: 1, height: 1, data: [65536] } }, 'invalid-option', /65535/],
  [{ biomes: { 0: { altitude: [{ texture: 'lava' }] } } }, 'unknown-texture', /lava/],
  [{ database: new TextureDatabase(), textures }, 'invalid-option', /not both/],
  [{ textures, biomes: { 1: split(5)[0] } }, 'invalid-option', /biome 1, but with no biomeMap/],
  [{ textures: { sand: {}, mud: {} }, biomes: undefined }, 'invalid-option', /"sand".*Give rules/],
  [{ textures: { rock: {}, mud: {} }, biomes: undefined }, 'invalid-option', /"mud".*Give rules/],
  [{ paint: { width: 1, height: 1, data: [1], textures: ['lava'] } }, 'unknown-texture', /"lava"/],
  [{ paint: { width: 1, height: 1, data: [1], textures: [] } }, 'invalid-option', /paint at column 0/],
  [{ debug: 'normals' }, 'invalid-option', /"slope"/],
  [{ heightscale: 2 }, 'invalid-option', /"heightscale"/],
  [{ signal: AbortSignal.abort() }, 'aborted', /cancelled/],
])('%j is refused, and as an update changes nothing', async (options, code, message) => {
  await expectRefusal(() => createTerrain({ heightmap: flat(1), ...options }), code, message)
  const terrain = await createTerrain({ heightmap: flat(1), ...oneColor('red') })
  await expectRefusal(() => terrain.update(options), code, message)
  await terrain.update({})
  expect(terrain.sample(0, 0)).toMatchObject({ altitude: 1, texture: 'only' })
})

test('updates apply in order, see edits in place, and fetch nothing twice', async () => {
  const fetch = serve()
  const terrain = await createTerrain({ heightmap: '/5.asc', textures, biomes: split(9) })
  await Promise.all([
    terrain.update({ heightScale: 3 }),
    terrain.update({ heightmap: '/5.asc', biomes: split(14) }),
  ])
  expect(terrain.sample(0, 0)).toMatchObject({ altitude: 15, texture: 'high' })
  expect(fetch).toHaveBeenCalledOnce()
  const heightmap = flat(1)
  await terrain.update({ heightmap, heightScale: undefined })
  heightmap.data[4] = 2
  await terrain.update({ heightmap })
  expect(terrain.sample(0, 0).altitude).toBe(2)
})

test('a new heightmap overtakes a slow one, and keeps its other changes', async () => {
  serve()
  const terrain = await createTerrain({ heightmap: flat(1) })
  await Promise.all([
    terrain.update({ heightmap: '/slow.asc', heightScale: 2 }),
    terrain.update({ heightmap: '/7.asc' }),
  ])
  expect(terrain.sample(0, 0).altitude).toBe(14)
})

test('abort and dispose settle every promise, and stop the download', async () => {
  const fetch = serve()
  const controller = new AbortController()
  const creating = createTerrain({ heightmap: '/slow.asc', signal: controller.signal })
  const terrain = await createTerrain({ heightmap: flat(1) })
  const updates = [terrain.update({ heightmap: '/slow.asc' }), terrain.update({ blendRadius: 1 })]
  await vi.waitFor(() => expect(fetch).toHaveBeenCalledTimes(2))
  controller.abort()
  terrain.dispose()
  const results = await Promise.allSettled([creating, ...updates, terrain.update({})])
  expect(results.map((result) => result.reason.code)).toEqual(['aborted', 'disposed', 'disposed', 'disposed'])
  expect(fetch.mock.calls.map(([, { signal }]) => signal.aborted)).toEqual([true, true])
})

test('it follows its database at once, until it is given other rules', async () => {
  const database = TextureDatabase.from({ textures, biomes: split(9) })
  const terrain = await createTerrain({ heightmap: flat(5), database })
  const changed = vi.fn()
  terrain.addEventListener('change', changed)
  database.removeTexture('low')
  expect(terrain.sample(0, 0).texture).toBe('high')
  await vi.waitFor(() => expect(changed).toHaveBeenCalled())
  await terrain.update({ biomes: { 0: { altitude: [{ upTo: 1, texture: 'high' }] } } })
  expect(database.getRules()).toHaveLength(1)
  database.addRule(0, { slope: [0, 90], texture: 'high' })
  expect(terrain.sample(0, 0).texture).toBeNull()
})

test('edits to its own database outlast other updates', async () => {
  const terrain = await createTerrain({ heightmap: flat(5) })
  terrain.database.addTexture('lava', { color: 'red' })
  terrain.database.setRules(0, { altitude: [{ texture: 'lava' }] })
  await terrain.update({ heightScale: 2 })
  expect(terrain.sample(0, 0)).toMatchObject({ altitude: 10, texture: 'lava' })
})

test('a scene that holds a terrain can be cloned', async () => {
  const terrain = (await createTerrain({ heightmap: flat(5) })).add(new Group())
  const [copy] = new Group().add(terrain).clone().children
  expect([copy.sample(0, 0).altitude, copy.children.length]).toEqual([5, terrain.children.length])
})
