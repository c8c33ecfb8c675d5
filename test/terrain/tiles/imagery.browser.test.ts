import { encode } from 'fast-png'
import { expect, test, vi } from 'vitest'
import { channelsOf, createLitRig, lookDown, settle } from './views.ts'
import { lonLatOf, terrariumTile, tileOf } from './webTiles.ts'
import { createWorld, PLAIN } from './worlds.ts'

/** Four tiles of zoom 18 meet at the origin. Each is 116 m wide, and this one lies to the south-east. */
const [COLUMN, ROW] = [80_001, 95_001]
const SOUTH_EAST = `/map/18/${COLUMN}/${ROW}.png`

/** Coarser zooms are blue. On zoom 18, odd columns are red, and the northern half of each tile is green. */
function pictureOf([zoom, x]) {
  const colourAt = (row) => (zoom < 18 ? [0, 0, 255] : [255 * (x & 1), row < 32 ? 255 : 0, 0])
  const data = Uint8Array.from({ length: 3 * 64 * 64 }, (_, i) => colourAt(Math.floor(i / 3 / 64))[i % 3])
  return encode({ width: 64, height: 64, channels: 3, data }).slice()
}

const TRAIL = {
  type: 'Feature',
  properties: { name: 'Ridge' },
  geometry: { type: 'LineString', coordinates: [-0.8, 0.8].map((x) => lonLatOf(18, COLUMN + x, ROW - 0.2)) },
}

/** `answer` may answer for the picture `SOUTH_EAST`. The ground is at 0 on zoom 18, and 1 m lower on its parent. */
function createMap(answer = () => undefined) {
  async function fetch(url) {
    const tile = tileOf(url)
    if (url.startsWith('/dem')) return new Response(terrariumTile(() => tile[0] - 18, tile))
    return (url === SOUTH_EAST && answer()) || new Response(pictureOf(tile))
  }
  const rig = createLitRig()
  lookDown(rig, 2.5)
  const world = createWorld({
    ...PLAIN,
    tiles: '/dem/{z}/{x}/{y}.png',
    imagery: '/map/{z}/{x}/{y}.png',
    fetch,
    encoding: 'terrarium',
    origin: lonLatOf(18, COLUMN, ROW),
    minZoom: 17,
    maxZoom: 18,
    cellPixels: 1,
    overlays: [{ geojson: TRAIL, color: 'white', width: 4 }],
  })
  return { rig, ...world }
}

test('imagery lies where its tile does, and a trail over it is named in hits', async () => {
  const { rig, terrain } = createMap()
  await settle(rig, terrain)
  let at = channelsOf(rig)
  expect([at(-50, -80), at(50, -80), at(50, -40), at(50, 40)]).toEqual(['010', '110', '100', '110'])
  expect([-60, -2, 2, 60].map((x) => at(x, -23))).toEqual(['111', '111', '111', '111'])
  const featuresAt = (y) => rig.picker.pickSync({ x: 60, y, radius: 0 }).hits[0].terrain.overlayFeatures
  expect([featuresAt(26), featuresAt(34)]).toMatchObject([
    [{ properties: { name: 'Ridge' }, overlay: 0 }],
    [],
  ])

  // Half a pixel of the heights is 1.8 m. The ground's tiles meet that far from the pictures', with no bare strip.
  const [, middle] = terrain.fromLonLat(...lonLatOf(18, COLUMN, ROW + 0.5))
  lookDown(rig, 0.25, 0, middle)
  await settle(rig, terrain)
  at = channelsOf(rig)
  expect([at(5, middle - 0.7), at(5, middle + 0.7)]).toEqual(['110', '100'])
  expect([-1, 1, 2.5].map((x) => at(x, middle - 5)[1])).toEqual(['1', '1', '1'])
})

test("a tile whose imagery is missing keeps its own ground under its parent's picture", async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const { rig, terrain, errors } = createMap(() => new Response(null, { status: 404 }))
  await settle(rig, terrain)
  expect([channelsOf(rig)(50, 40), terrain.heightAt(50, 40)]).toEqual(['001', 0])
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(`imagery tile 18/${COLUMN}`)])
  vi.mocked(console.error).mockClear()
})

test('ground does not wait for imagery that is slow, and takes it when a later try brings it', async () => {
  const slow = Promise.withResolvers()
  const answers = [slow.promise]
  const { rig, terrain, tilesAt, errors } = createMap(() => answers.pop())
  rig.add(terrain)
  await vi.waitFor(() => expect(tilesAt(50, 40)[0]?.level).toBe(0), 30_000)
  expect(channelsOf(rig)(50, 40)).toBe('001')
  slow.resolve(new Response(null, { status: 503 }))
  await terrain.settled()
  expect([channelsOf(rig)(50, 40), errors]).toEqual(['110', []])
})
