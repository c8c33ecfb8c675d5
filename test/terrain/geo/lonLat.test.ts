import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { cropGeoreference } from '../../../src/terrain/geo/Georeference.ts'
import { fromLonLat, loadProjection, toLonLat } from '../../../src/terrain/geo/lonLat.ts'
import { writePng } from '../heightmap/writePng.ts'

const near = (values: readonly number[], digits: number) =>
  values.map((value) => expect.closeTo(value, digits))

// From `gdaltransform -s_srs EPSG:<code> -t_srs EPSG:4326`, GDAL 3.6.2.
test.for([
  [3857, [-7937000, 5507000], [-71.2992841, 44.2679363]],
  [32619, [316000, 4904000], [-71.3053121, 44.2659821]],
  [2263, [990000, 210000], [-73.9792495, 40.7430762]],
  [26931, [770000, 720000], [-134.496717, 58.2985347]],
  [27700, [216600, 771200], [-5.0047119, 56.7960882]],
  [2056, [2617000, 1091000], [7.6579575, 45.9703605]],
  [3031, [300000, -1200000], [165.9637565, -78.6514508]],
  [3994, [6000000, -4000000], [171.3138028, -43.0631926]],
  [2053, [90000, 2900000], [28.0995025, -26.2062747]],
  [4807, [2, 51], [4.1366142, 45.8999708]],
] as const)('EPSG:%i agrees with GDAL within a metre, both ways', async ([code, [x, y], lonLat]) => {
  const reach = code === 4807 ? 0.01 : 1000
  const geo = { crs: `EPSG:${code}`, bounds: [x - reach, y - 3 * reach, x + 3 * reach, y + reach] as const }
  await loadProjection(geo)
  expect(toLonLat(geo, 0.25, 0.25)).toEqual(near(lonLat, 5))
  expect(fromLonLat(geo, lonLat[0], lonLat[1])).toEqual(near([0.25, 0.25], 3))
})

test('a CRS that is not known, and a place that is none, give null', async () => {
  const bounds = [0, 0, 1, 1] as const
  const moon = { GTModelTypeGeoKey: 2, GeogSemiMajorAxisGeoKey: 1737400, GeogSemiMinorAxisGeoKey: 1737400 }
  const unknown = [
    { crs: undefined },
    { crs: 'EPSG:1234' },
    { crs: 'mine' },
    { crs: undefined, geoKeys: moon },
  ]
  for (const geo of [undefined, ...unknown.map((system) => ({ ...system, bounds }))]) {
    await loadProjection(geo)
    expect([toLonLat(geo, 0, 0), fromLonLat(geo, 0, 0)]).toEqual([null, null])
  }
  const geo = { crs: 'EPSG:4326', bounds }
  expect([toLonLat(geo, NaN, 0), fromLonLat(geo, 0, 91)]).toEqual([null, null])
})

test('a grid may cross the 180th meridian', () => {
  const geo = { crs: 'EPSG:4326', bounds: [170, 0, 190, 10] as const }
  expect(toLonLat(geo, 0.75, 0)).toEqual([-175, 10])
  expect(fromLonLat(geo, -175, 10)).toEqual([0.75, 0])
})

test.for([256, 258])('a web tile of %i pixels has its samples at their centres', async (side) => {
  const png = await writePng({ width: side, height: side, samples: Array(side * side).fill(128) })
  const { geo, cellSize, needs } = await loadHeightmap(png, {
    encoding: 'terrarium',
    tile: { z: 10, x: 309, y: 371 },
  })
  const edge = ((side - 256) / 2 - 0.5) / (side - 1)
  const north = (Math.atan(Math.sinh(Math.PI * (1 - 371 / 512))) * 180) / Math.PI
  expect(toLonLat(geo, edge, edge)).toEqual(near([(309 / 1024) * 360 - 180, north], 8))
  expect([geo?.crs, cellSize, needs]).toEqual(['EPSG:3857', near([109.8, 109.4], 0), undefined])
})

test('a rectangle of a grid keeps its place', () => {
  const geo = { crs: 'EPSG:32619', bounds: [100, 200, 140, 260] as const }
  const cropped = cropGeoreference(geo, { width: 5, height: 4 }, { column: 1, row: 1, width: 2, height: 2 })
  expect(cropped.bounds).toEqual([110, 220, 120, 240])
})
