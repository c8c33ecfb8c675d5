import { loadHeightmap } from 'pickable-scene/core'
import { expect, test, vi } from 'vitest'
import { downloadTile } from '../../../src/terrain/tiles/downloadTile.ts'
import { serve } from '../heightmap/serve.ts'
import { lonLatOf, terrariumTile, tileOf } from './webTiles.ts'
import { cameraAt, createWorld, PLAIN, showTo } from './worlds.ts'

const altitudeAt = (lon, lat) => 900 + 300 * Math.sin(lon * 90) * Math.cos(lat * 70)

/** In the tile `HOME`. */
const ORIGIN = lonLatOf(12, 1236.5, 1484.5)
const HOME = '/12/1236/1484.png'

/** `answerHome` answers for `HOME`, and returns false to leave that to the server. */
async function createMap(answerHome = () => false, options = {}) {
  const tries = []
  const origin = await serve(({ url }, response) => {
    if (url === HOME && answerHome(response, tries.push(performance.now())) !== false) return
    response.end(terrariumTile(altitudeAt, tileOf(url)))
  })
  const tiles = `${origin}/{z}/{x}/{y}.png`
  const world = createWorld({
    tiles,
    encoding: 'terrarium',
    origin: ORIGIN,
    maxZoom: 12,
    ...PLAIN,
    ...options,
  })
  const view = () => {
    showTo(world.terrain, cameraAt([0, 3000, 1], [0, 0, 0], 20_000))
    return world.terrain.settled()
  }
  return { ...world, tries, view }
}

function expectOneLog() {
  expect(console.error).toHaveBeenCalledOnce()
  vi.mocked(console.error).mockClear()
}

test('each pixel of the finest zoom lies at its own longitude and latitude', async () => {
  const { terrain } = await createMap()
  expect(terrain.fromLonLat(...ORIGIN).map(Math.abs)).toEqual([0, 0])
  for (const [x, y] of [
    [0.5, 0.5],
    [31.5, 7.5],
    [32.5, 31.5],
    [-0.5, -0.5],
  ]) {
    const place = lonLatOf(12, 1236 + x / 32, 1484 + y / 32)
    const local = terrain.fromLonLat(...place)
    expect(await terrain.loadHeight(...local)).toBeCloseTo(altitudeAt(...place), 2)
    for (const found of [terrain.toLonLat(...local), terrain.sample(...local).lonLat])
      expect(found).toEqual(place.map((angle) => expect.closeTo(angle, 9)))
  }
  // A degree of latitude is 111,118 m here.
  expect(terrain.fromLonLat(ORIGIN[0], ORIGIN[1] + 0.01)[1]).toBeCloseTo(-1111.2, 0)
})

test('a tile of 2ⁿ + 1 pixels has the outer ones on its edges', async () => {
  const fetch = async (url) => new Response(terrariumTile(altitudeAt, tileOf(url), 33))
  const { terrain } = await createMap(undefined, { fetch })
  for (const pixel of [0, 7, 32]) {
    const place = lonLatOf(12, 1236 + pixel / 32, 1484 + pixel / 32)
    expect(await terrain.loadHeight(...terrain.fromLonLat(...place))).toBeCloseTo(altitudeAt(...place), 2)
  }
  const file = terrariumTile(altitudeAt, [1, 1, 0], 33)
  const { geo } = await loadHeightmap(file, { encoding: 'terrarium', tile: { z: 1, x: 1, y: 0 } })
  expect(geo.bounds).toEqual([0, 0, 20_037_508.34, 20_037_508.34].map((edge) => expect.closeTo(edge, 1)))
})

test('coarser zooms lie in the same place', async () => {
  const ramp = (lon, lat) => 500 * (lon - ORIGIN[0]) + 700 * (lat - ORIGIN[1])
  const fetch = async (url) => new Response(terrariumTile(ramp, tileOf(url)))
  const { terrain, tiles } = await createMap(undefined, { fetch })
  showTo(terrain, cameraAt([0, 200_000, 1], [0, 0, 0], 1e6))
  await terrain.settled()
  expect(Math.min(...[...tiles.values()].map(({ level }) => level))).toBeGreaterThan(1)
  expect(Math.abs(terrain.heightAt(0, 0))).toBeLessThan(0.1)
})

test.each([
  ['missing', (response) => response.writeHead(404).end(), 'answered 404'],
  [
    'corrupt',
    (response) => response.end(terrariumTile(altitudeAt, tileOf(HOME)).slice(0, 99)),
    'could not be read',
  ],
  ['a web page', (response) => response.end('<!doctype html><p>Hello'), 'could not be read'],
  ['too wide', (response) => response.end(terrariumTile(altitudeAt, tileOf(HOME), 64)), 'is 64×64'],
])(
  "a tile that is %s leaves its parent's ground, raises one error and is not retried",
  async (_, answer, message) => {
    vi.mocked(console.error).mockImplementation(() => {})
    const { terrain, errors, tries, view, tilesAt } = await createMap(answer)
    await view()
    await view()
    expect(errors.map((error) => error.message)).toEqual([expect.stringContaining(message)])
    expect(errors[0].message).toContain('12/1236/1484')
    expect([tries.length, tilesAt(0, 0).length]).toEqual([1, 1])
    expect(Math.abs((await terrain.loadHeight(0, 0)) - altitudeAt(...ORIGIN))).toBeLessThan(20)
    expectOneLog()
  },
)

test('passing failures are retried with back-off, and no sooner than Retry-After says', async () => {
  const { errors, tries, view, tilesAt } = await createMap((response, count) => {
    if (count === 1) return response.destroy()
    return count === 2 && response.writeHead(429, { 'Retry-After': '1' }).end()
  })
  await view()
  expect([errors, tries.length, tilesAt(0, 0)[0].level]).toEqual([[], 3, 0])
  expect(tries[1] - tries[0]).toBeGreaterThan(240)
  expect(tries[2] - tries[1]).toBeGreaterThan(990)
})

test('a server that stalls leaves the parent showing, and raises one error', async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  let stalled
  const fetch = async (url, { signal }) =>
    url.endsWith(HOME)
      ? new Promise(() => (stalled = signal))
      : new Response(terrariumTile(altitudeAt, tileOf(url)))
  const { errors, view, tilesAt } = await createMap(undefined, { fetch })
  const settled = view()
  await vi.waitFor(() => expect([stalled?.aborted, tilesAt(0, 0)[0]?.level]).toEqual([false, 1]), 5000)
  vi.advanceTimersByTime(10_000)
  await settled
  expect(errors.map(({ message }) => message)).toEqual([
    expect.stringContaining('sent nothing for 10 seconds'),
  ])
  expect([stalled.aborted, tilesAt(0, 0).length]).toEqual([true, 1])
  expectOneLog()
})

test('a page that was busy for long does not take that for a stall of the server', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  let answer
  const request = () => new Promise((resolve) => (answer = resolve))
  const tile = downloadTile('/0/0/0', 'The tile', request, new AbortController().signal)
  // After a long task, overdue timers may run ahead of an answer that has long been there.
  vi.runOnlyPendingTimers()
  answer(new Response('heights'))
  expect(await (await tile).text()).toBe('heights')
})

test('the map goes on past the 180th meridian, and {-y} counts rows from the south', async () => {
  const fetch = vi.fn(async () => new Response(terrariumTile(() => 5, [0, 0, 0])))
  const { terrain } = createWorld({
    tiles: '/{z}/{x}/{-y}',
    encoding: 'terrarium',
    origin: [179, 60],
    maxZoom: 2,
    fetch,
    ...PLAIN,
  })
  const [x, z] = terrain.fromLonLat(-140, 50)
  expect(x).toBeGreaterThan(0)
  expect(await terrain.loadHeight(x, z)).toBe(5)
  expect(fetch.mock.calls.map(([url]) => url)).toEqual(['/2/0/2'])
})
