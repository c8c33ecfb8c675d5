// Files that only GDAL's own writers make, and those that people are sent.
import { readFileSync, writeFileSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { encodeHeightmap, loadHeightmap } from 'pickable-scene/core'
import { toLonLat } from '../../src/terrain/geo/lonLat.ts'
import { expectRefusal } from '../terrain/heightmap/refusal.ts'
import { serveFile } from '../terrain/heightmap/serve.ts'
import { elevation, expectHeights, workshop } from './gdal.ts'

const { path, run, load, heightsOf, expectPlace } = workshop()
const HGT = elevation('N44W072.hgt')
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 1))

beforeAll(() => {
  run(`gdal_translate -srcwin 200 200 128 96 '${elevation('white-mountains-513-int16.tif')}' crop.tif`)
  run('gdalwarp -ot Float32 -t_srs EPSG:32618 -dstnodata nan crop.tif utm.tif')
})

test.for(['N44W072.hgt', 'sf-elev-float32.tif'])('%s lies where GDAL puts it', async (name) => {
  const map = await load(elevation(name))
  expectHeights(map.data, heightsOf(elevation(name)))
  expectPlace(map, elevation(name))
})

test('SRTM as a .bil is refused, and read with the option that the refusal names', async () => {
  run(`gdal_translate -of EHdr '${HGT}' n44_w072_3arc_v2.bil`)
  await expectRefusal(load('n44_w072_3arc_v2.bil'), 'unsupported-format', /format: 'hgt'/)
  const map = await load('n44_w072_3arc_v2.bil', { format: 'hgt' })
  expect(map).toMatchObject({ min: 115, max: 1908, cellSize: near([66.3, 92.6]) })
})

test('RAW files of real ground show their sample type, byte order and width', async () => {
  run('gdal_translate -of ENVI -ot Float32 crop.tif float.raw')
  expectHeights((await load('float.raw', { width: 128 })).data, heightsOf('crop.tif'))
  for (const [width, height] of [
    [128, 32],
    [32, 128],
  ]) {
    run(`gdal_translate -of ENVI -srcwin 300 300 ${width} ${height} '${HGT}' oblong.raw`)
    await expectRefusal(load('oblong.raw'), 'invalid-option', new RegExp(`at ${width}. Pass its width`))
  }
  run(`gdal_translate -of ENVI -srcwin 0 0 512 512 '${HGT}' square.raw`)
  expectHeights((await load('square.raw')).data, heightsOf('square.raw'), 1 / 65535, 1e-7)
  const [big, little] = ['be.raw', 'le.r16'].map((ending) => load(elevation(`white-mountains-513-${ending}`)))
  expectHeights((await big).data, (await little).data, 1, 0)
})

test.for([
  ["-a_srs '+proj=longlat +R=1737400'", [18.1, 25.3]],
  ["-a_srs '+proj=longlat +R=1737400' -co GEOTIFF_KEYS_FLAVOR=ESRI_PE", [18.1, 25.3]],
  ['-co GEOTIFF_KEYS_FLAVOR=ESRI_PE', [66.5, 92.6]],
] as const)('%s gives cells of %j', async ([flags, metres]) => {
  run(`gdal_translate ${flags} crop.tif a.tif`)
  const { cellSize, geo } = await load('a.tif')
  expect(cellSize).toEqual(near([...metres]))
  expect(toLonLat(geo, 0, 0) === null).toBe(flags.includes('1737400'))
})

test('a compound CRS under a name of its own gives metres both ways', async () => {
  const text = run('gdalsrsinfo -o wkt1 --single-line EPSG:6529+6360').replace(
    /COMPD_CS\["[^"]*"/,
    'COMPD_CS["Survey"',
  )
  writeFileSync(path('survey.wkt'), text)
  run('gdal_translate -a_srs survey.wkt -a_ullr 1640000 1500960 1641280 1500000 crop.tif a.tif')
  const map = await load('a.tif')
  expectHeights(map.data, heightsOf('crop.tif'), 1200 / 3937)
  expect([map.cellSize, map.needs]).toEqual([near([3.05, 3.05]), undefined])
})

test.for(['LERC', 'LERC_ZSTD', 'DEFLATE'])(
  'Terrarium colours with alpha in a %s TIFF equal their PNG',
  async (how) => {
    run(`gdal_translate -a_srs EPSG:3857 -a_ullr 0 2560 2560 0 '${elevation('terrarium.png')}' tile.tif`)
    run(`gdalwarp -overwrite -te -100 0 2560 2560 -tr 10 10 -dstalpha -co COMPRESS=${how} tile.tif rgba.tif`)
    const { data } = await load(elevation('terrarium.png'), { encoding: 'terrarium' })
    const padded = Array.from({ length: 266 * 256 }, (_, at) =>
      at % 266 < 10 ? NaN : data[at - 10 * Math.ceil(at / 266)],
    )
    expectHeights((await load('rgba.tif', { encoding: 'terrarium' })).data, padded, 1, 0)
  },
)

test("a COG's overview comes by range requests, and equals GDAL's", async () => {
  run(`gdalwarp -t_srs EPSG:32618 -of COG -co BLOCKSIZE=128 -co COMPRESS=DEFLATE '${HGT}' cog.tif`)
  run('gdal_translate -ovr 1 cog.tif overview.tif')
  const bytes = readFileSync(path('cog.tif'))
  for (const ranges of [true, false]) {
    const { url, sent } = await serveFile(bytes, { ranges })
    const map = await loadHeightmap(url, { maxSize: 513 })
    expectHeights(map.data, heightsOf('overview.tif'))
    expectPlace(map, 'overview.tif')
    if (ranges) expect(sent.bytes).toBeLessThan(bytes.length / 5)
  }
})

test("scaling down equals GDAL's average", async () => {
  const map = await load('utm.tif', { maxSize: 50 })
  run(`gdalwarp -overwrite -r average -ts ${map.width} ${map.height} utm.tif small.tif`)
  expectHeights(map.data, heightsOf('small.tif'), 1, 0.01)
  expectPlace(map, 'small.tif')
})

async function save(name: string, blob: Promise<Blob>) {
  writeFileSync(path(name), new Uint8Array(await (await blob).arrayBuffer()))
}

test.for([
  'EPSG:4326',
  'EPSG:32619',
  'EPSG:3437',
  '+proj=laea +lat_0=40 +lon_0=-60 +datum=WGS84',
  'ESRI:54009',
])('GDAL reads an exported TIFF in %s with the same heights and place', async (srs) => {
  run(`gdalwarp -overwrite -t_srs '${srs}' utm.tif source.tif`)
  const map = await load('source.tif')
  await save('exported.tif', encodeHeightmap(map, 'tiff'))
  expectHeights(map.data, heightsOf('exported.tif'), 1, 0)
  expectPlace(map, 'exported.tif')
  expect((await load('exported.tif')).cellSize).toEqual(map.cellSize)
})

test('GDAL reads an exported PNG with the same heights and holes', async () => {
  for (const source of ['crop.tif', 'utm.tif']) {
    const map = await load(source)
    await save('exported.png', encodeHeightmap(map, 'png', { range: [0, 2000] }))
    expectHeights(map.data, heightsOf('exported.png'), 2000 / 65535, 0.016)
  }
})
