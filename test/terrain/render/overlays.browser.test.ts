import * as THREE from 'three'
import { expect, test } from 'vitest'
import { addTerrain, createTopView, image } from './terrainRig.ts'

const BLACK = {
  textures: { ground: { color: 'black' } },
  biomes: { 0: { altitude: [{ texture: 'ground' }] } },
}
const level = (side, more?) => ({ width: side, height: side, data: new Float32Array(side * side), ...more })
const square = (r) => [
  [-r, -r],
  [r, -r],
  [r, r],
  [-r, r],
  [-r, -r],
]

/** 30 km of UTM zone 19, far enough from its meridian to be turned against north. */
const UTM = level(33, {
  cellSize: [937.5, 937.5],
  geo: { crs: 'EPSG:32619', bounds: [300000, 4890000, 330000, 4920000] },
})

function setSpan({ camera }, span, x = 0, z = 0) {
  Object.assign(camera, { left: -span / 2, right: span / 2, top: span / 2, bottom: -span / 2 })
  camera.position.set(x, 1000, z)
  camera.updateProjectionMatrix()
  camera.updateMatrixWorld()
}

const linear = (byte) => new THREE.Color().setRGB(byte / 255, 0, 0, THREE.SRGBColorSpace).r

test('overlays are draped in order, where their coordinates say', async () => {
  const side = 96
  const rig = createTopView(30000, side)
  const bounds = [-71.45, 44.2, -71.25, 44.35]
  const halves = image(64, 64, (x, y) => (y < 32 ? [255, 0, 0] : [0, 255, 0]))
  const empty = { geojson: { type: 'FeatureCollection', features: [] } }
  const terrain = await addTerrain(rig, {
    ...BLACK,
    heightmap: UTM,
    overlays: [{ image: halves, bounds }, empty],
  })
  const forEachPixel = (span, check) => {
    const at = rig.look()
    for (let i = 0; i < side * side; i++) {
      const [x, z] = [i % side, Math.floor(i / side)].map((n) => ((n + 0.5) / side - 0.5) * span)
      check(
        at(x, z)
          .slice(0, 3)
          .map((byte) => Number(byte > 127))
          .join(''),
        x,
        z,
      )
    }
  }
  const wrong = []
  forEachPixel(30000, (seen, x, z) => {
    const [lon, lat] = terrain.toLonLat(x, z)
    const isInside = lon > bounds[0] && lon < bounds[2] && lat > bounds[1] && lat < bounds[3]
    const isAtSeam = Math.abs(lat - 44.275) < 0.003
    const rim = Math.min(...[lon, lat, lon, lat].map((value, i) => Math.abs(value - bounds[i])))
    if (!isAtSeam && rim > 1e-4 && seen !== (!isInside ? '000' : lat > 44.275 ? '100' : '010'))
      wrong.push([x, z])
  })
  expect(wrong).toEqual([])

  // A ring of 500 points that winds the wrong way, with a hole, under a translucent image of half of it.
  const circle = Array.from({ length: 500 }, (_, i) =>
    [Math.cos(-i * 0.012566), Math.sin(-i * 0.012566)].map((n) => 12000 * n),
  )
  const park = { type: 'Polygon', coordinates: [circle, square(4000)] }
  const blue = image(1, 1, () => [0, 0, 255])
  await terrain.update({
    heightmap: { ...UTM, geo: undefined },
    overlays: [
      { geojson: park, color: 'red', width: 0 },
      { image: blue, bounds: [5000, 15000, 15000, 0] },
    ],
  })
  forEachPixel(30000, (seen, x, z) => {
    const isPark = Math.hypot(x, z) < 12000 && Math.max(Math.abs(x), Math.abs(z)) > 4000
    if (Math.abs(Math.hypot(x, z) - 12000) < 50) return
    if (seen !== (x > 5000 && z > 0 ? '001' : isPark ? '100' : '000')) wrong.push([x, z])
  })
  expect(wrong).toEqual([])

  // A trail of 3,000 points that crosses the view from west to east.
  const trail = Array.from({ length: 3000 }, (_, i) => [i * 10 - 15000, 400 * Math.sin(i / 300 - 5)])
  const coordinates = []
  await terrain.update({ heightmap: UTM, overlays: [] })
  for (const [x, z] of trail) coordinates.push(terrain.toLonLat(x, z))
  const geojson = {
    type: 'Feature',
    properties: { name: '<b>Ridge</b>' },
    geometry: { type: 'LineString', coordinates },
  }
  const data = { kind: 'trail' }
  await terrain.update({
    overlays: [
      { geojson, color: 'red', width: 4, data },
      { image: blue, opacity: 0 },
    ],
  })
  for (const span of [30, 1000, 25000]) {
    setSpan(rig, span)
    const bytes = rig.frame()
    for (let column = 0; column < side; column++) {
      // Even black ground reflects a little.
      let width = -side * linear(bytes[0])
      for (let row = 0; row < side; row++) width += linear(bytes[4 * (row * side + column)])
      expect(Math.abs(width - 4), `${span} wide, column ${column}`).toBeLessThan(0.3)
    }
    const caster = new THREE.Raycaster()
    const featuresAt = (pixels) => {
      caster.setFromCamera(new THREE.Vector2(0, (2 * pixels) / side), rig.camera)
      return caster.intersectObject(terrain)[0].terrain.overlayFeatures
    }
    expect(featuresAt(1.8)).toEqual([{ ...geojson, overlay: 0, data }])
    expect(featuresAt(0)[0].data).toBe(data)
    expect(featuresAt(3)).toEqual([])
  }
})

test('contours lie at whole intervals, the major ones wider, and do not fill level ground', async () => {
  const rig = createTopView(64, 128)
  const data = Float32Array.from({ length: 65 * 65 }, (_, i) => Math.max((i % 65) - 16, 0))
  const contours = { interval: 8, majorEvery: 2, color: 'red' }
  await addTerrain(rig, { ...BLACK, heightmap: { width: 65, height: 65, data }, contours })
  const at = rig.look()
  const inkAround = (x) => [-0.75, -0.25, 0.25, 0.75].reduce((sum, dx) => sum + linear(at(x + dx, 0)[0]), 0)
  expect([-24, -8, -4, 0, 8, 12].map((x) => Math.round(4 * inkAround(x)) / 4)).toEqual([
    0, 0.75, 0, 2, 0.75, 0,
  ])
})
