import { createTerrain } from 'pickable-scene/core'
import { expect, test } from 'vitest'

const heightmap = { width: 65, height: 65, data: new Float32Array(65 * 65) }
const square = (r) => [
  [-r, -r],
  [r, -r],
  [r, r],
  [-r, r],
]
const feature = (id, type, coordinates) => ({
  type: 'Feature',
  id,
  properties: {},
  geometry: { type, coordinates },
})
const idsAt = (terrain, x, z) => terrain.sample(x, z).overlayFeatures.map(({ id }) => id)

test('a sample names the features under it, the topmost first', async () => {
  const features = [
    feature('park', 'Polygon', [square(1000), square(5)]),
    { type: 'Feature', properties: null, geometry: null },
    feature('paths', 'MultiLineString', [
      [
        [-20, 10, 999],
        [20, 10, 999],
      ],
      [],
    ]),
  ]
  const url = `data:application/json,${JSON.stringify(feature('hut', 'Point', [10, 10]))}`
  const overlays = [{ geojson: { type: 'FeatureCollection', features } }, { geojson: url }]
  const terrain = await createTerrain({ heightmap, overlays })
  expect(idsAt(terrain, 0, 0)).toEqual([])
  expect(idsAt(terrain, 0, 11)).toEqual(['park'])
  expect(idsAt(terrain, 10, 10.3)).toEqual(['hut', 'paths', 'park'])
  await terrain.update({ overlays: undefined })
  expect(idsAt(terrain, 10, 10)).toEqual([])
})

test('a feature is found on either side of the 180th meridian', async () => {
  const geo = { crs: 'EPSG:4326', bounds: [179, -17, 181, -15] as const }
  const geojson = feature('east', 'LineString', [
    [-179.5, -20],
    [-179.5, -10],
  ])
  const terrain = await createTerrain({ heightmap: { ...heightmap, geo }, overlays: [{ geojson }] })
  expect(idsAt(terrain, ...terrain.fromLonLat(-179.5, -16))).toEqual(['east'])
  expect(idsAt(terrain, ...terrain.fromLonLat(179.5, -16))).toEqual([])
})

test.each([
  [{ overlays: [{ geojson: { type: 'Topology' } }] }, /type "Topology"/],
  [{ overlays: [{ geojson: feature(1, 'Point', ['1', 2]) }] }, /two numbers/],
  [{ overlays: [{ geojson: 'data:,<html>' }] }, /could not be loaded/],
  [{ overlays: [{ image: 'a.png', bounds: [0, 0, 0, 1] }] }, /bounds/],
  [{ overlays: Array.from({ length: 5 }, () => ({ image: 'a.png' })) }, /up to 4/],
  [{ contours: { interval: 0 } }, /contours.interval/],
])('%j is refused', async (options, message) => {
  await expect(createTerrain({ heightmap, ...options })).rejects.toThrow(message)
})
