import { readFile } from 'node:fs/promises'
import { encodeHeightmap, loadHeightmap } from 'pickable-scene/core'
import { expect, test, vi } from 'vitest'
import { serve, serveFile } from '../terrain/heightmap/serve.ts'
import { lonLatOf, terrariumTile, tileOf } from '../terrain/tiles/webTiles.ts'
import { cameraAt, createWorld, PLAIN, showTo } from '../terrain/tiles/worlds.ts'

const bytes = await readFile(new URL('../../../shared/data/elevation/N44W072.hgt', import.meta.url))

/** The nearest sample, read straight from the file's big-endian integers. */
function altitudeAt(lon, lat) {
  const indexOf = (degrees) => Math.round(Math.min(Math.max(degrees, 0), 1) * 1200)
  return bytes.readInt16BE(2 * (indexOf(45 - lat) * 1201 + indexOf(lon + 72)))
}

const SIDE = 128
const fileOf = (url, side = SIDE) => terrariumTile(altitudeAt, tileOf(url), side)

test("tiles cut from N44W072.hgt come from a server that ignores ranges, and each bad one leaves its parent's ground", async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  let answerSlowTile
  const slow = new Promise((resolve) => (answerSlowTile = resolve))
  /** By tile: how the server answers its nth request. */
  const troubles = {
    '1236/1484': (response) => response.writeHead(404).end(),
    '1237/1484': (response, url) => response.end(fileOf(url).slice(0, 500)),
    '1235/1484': (response, url) => response.end(fileOf(url, 2 * SIDE)),
    '1235/1485': (response, url, tries) =>
      tries === 1 ? response.writeHead(503, { 'Retry-After': '1' }).end() : response.end(fileOf(url)),
    '1236/1486': (response, url) => slow.then(() => response.end(fileOf(url))),
  }
  const requests = []
  const timesOf = (tile) => requests.filter(({ url }) => url === `/12/${tile}.png`).map(({ time }) => time)
  const origin = await serve(({ url, headers }, response) => {
    requests.push({ url, range: headers.range, time: performance.now() })
    const tile = url.slice('/12/'.length, -'.png'.length)
    if (troubles[tile]) troubles[tile](response, url, timesOf(tile).length)
    else response.end(fileOf(url))
  })
  const { terrain, errors, tilesAt } = createWorld({
    ...PLAIN,
    tiles: `${origin}/{z}/{x}/{y}.png`,
    encoding: 'terrarium',
    origin: lonLatOf(12, 1236.5, 1485.5),
    maxZoom: 12,
    cellPixels: 0.3,
  })
  /** The centre of a pixel in the middle of a tile. */
  const middleOf = (tile) => lonLatOf(12, ...tile.split('/').map((index) => Number(index) + 64.5 / SIDE))
  const levelsAt = (tile) => tilesAt(...terrain.fromLonLat(...middleOf(tile))).map(({ level }) => level)
  const errorAt = (tile) =>
    Math.abs(terrain.heightAt(...terrain.fromLonLat(...middleOf(tile))) - altitudeAt(...middleOf(tile)))

  showTo(terrain, cameraAt([0, 22_000, 1], [0, 0, 0], 30_000), 200)
  // From its request on, the slow tile has ten seconds before it counts as stalled.
  await vi.waitFor(() => expect(timesOf('1236/1486')).toHaveLength(1), 40_000)
  await vi.waitFor(() => expect([levelsAt('1236/1485'), levelsAt('1236/1486')]).toEqual([[0], [1]]), 8000)
  answerSlowTile()
  await terrain.settled()

  for (const tile of ['1236/1485', '1235/1485', '1236/1486']) expect(errorAt(tile), tile).toBeLessThan(0.01)
  for (const tile of ['1236/1484', '1237/1484', '1235/1484']) {
    expect([levelsAt(tile).length, timesOf(tile).length], tile).toEqual([1, 1])
    expect(errorAt(tile), tile).toBeLessThan(40)
    expect(errors.filter(({ message }) => message.includes(tile))).toHaveLength(1)
  }
  expect(errors).toHaveLength(3)
  const [refused, retried] = timesOf('1235/1485')
  expect(retried - refused).toBeGreaterThan(990)
  expect(requests.filter(({ range }) => range)).toEqual([])
  vi.mocked(console.error).mockClear()
})

test('maxSize reads the same of N44W072.hgt as a GeoTIFF, whether the server heeds ranges or not', async () => {
  const file = await encodeHeightmap(await loadHeightmap(new File([bytes], 'N44W072.hgt')), 'tiff')
  const tiff = new Uint8Array(await file.arrayBuffer())
  const [ranged, plain] = [await serveFile(tiff), await serveFile(tiff, { ranges: false })]
  const scaled = await loadHeightmap(ranged.url, { maxSize: 301 })
  expect(await loadHeightmap(plain.url, { maxSize: 301 })).toEqual(scaled)
  expect(plain.sent.requests).toBe(1)
  expect(scaled.width).toBeLessThanOrEqual(301)
  expect(Math.abs(scaled.max - 1908)).toBeLessThan(60)
})
