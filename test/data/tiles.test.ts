import { loadHeightmap } from 'pickable-scene/core'
import { expect, test, vi } from 'vitest'
import { sharedRig } from '../support/rig.ts'
import { lonLatOf, terrariumTile, tileOf } from '../terrain/tiles/webTiles.ts'
import { createWorld } from '../terrain/tiles/worlds.ts'

test('tiles cut from N44W072.hgt keep their heights and show no crack, though one is missing', async () => {
  vi.mocked(console.error).mockImplementation(() => {})
  const { data, width } = await loadHeightmap('/elevation/N44W072.hgt')
  const indexOf = (degrees) => Math.round(Math.min(Math.max(degrees, 0), 1) * (width - 1))
  const altitudeAt = (lon, lat) => data[indexOf(45 - lat) * width + indexOf(lon + 72)] || 0
  const fetch = async (url) =>
    url === '/12/1236/1484.png'
      ? new Response(null, { status: 404 })
      : new Response(terrariumTile(altitudeAt, tileOf(url), 256))
  const mountWashington = [-71.3033, 44.2706]
  const source = { tiles: '/{z}/{x}/{y}.png', encoding: 'terrarium', origin: mountWashington, maxZoom: 12 }
  const { terrain, tiles, errors } = createWorld({ ...source, fetch, cellPixels: 0.3 })
  const rig = sharedRig()
  Object.assign(rig.camera, { near: 20, far: 60_000 }).updateProjectionMatrix()
  rig.camera.position.set(0, 4500, 3000)
  rig.camera.lookAt(0, 500, -5000)
  rig.add(terrain)
  await terrain.settled()

  expect(new Set([...tiles.values()].map(({ level }) => level)).size).toBeGreaterThan(1)
  expect(rig.frame().filter((alpha, i) => i % 4 === 3 && alpha < 255)).toHaveLength(0)
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining('12/1236/1484')])
  expect(Math.abs((await terrain.loadHeight(0, 0)) - 1917)).toBeLessThan(25)
  for (const pixel of [0.5, 100.5, 255.5, 256.5]) {
    const place = lonLatOf(12, 1236 + pixel / 256, 1485 + pixel / 256)
    expect(await terrain.loadHeight(...terrain.fromLonLat(...place))).toBeCloseTo(altitudeAt(...place), 2)
  }
  vi.mocked(console.error).mockClear()
})
