// GDAL writes one real DEM in seeded combinations. SWEEP_SEEDS=500 tries more of them.
import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { checkScale } from '../../src/terrain/heightmap/checkScale.ts'
import { seeded } from '../support/random.ts'
import { elevation, expectHeights, workshop } from './gdal.ts'

const { path, run, load, heightsOf, expectPlace } = workshop()
const US_FOOT = 1200 / 3937

/**
 * `feet` is the unit of the cells. `bare` says whether their size can be told with no CRS. `abroad` marks a datum
 * that GDAL shifts only in its own country.
 */
const SYSTEMS = [
  { srs: 'EPSG:4326', bare: true },
  { srs: 'EPSG:4269', bare: true },
  { srs: 'EPSG:4807', abroad: true },
  { srs: 'EPSG:32619', bare: true },
  { srs: 'EPSG:3857' },
  { srs: 'EPSG:4087' },
  { srs: 'EPSG:3395' },
  { srs: 'EPSG:5070' },
  { srs: 'EPSG:6933' },
  { srs: 'EPSG:3413' },
  { srs: 'EPSG:3437', feet: true },
  { srs: 'EPSG:6525', feet: true },
  { srs: '+proj=laea +lat_0=40 +lon_0=-60 +datum=WGS84' },
  {
    srs: '+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-96 +x_0=1000 +datum=WGS84 +units=us-ft',
    feet: true,
  },
  { srs: '+proj=merc +lat_ts=20 +datum=WGS84' },
  { srs: '+proj=stere +lat_0=90 +lat_ts=60 +lon_0=-100 +datum=WGS84' },
  { srs: '+proj=sinu +R=6371007.181' },
  { srs: 'ESRI:54009' },
]

/** With a marker that fits the type. */
const TYPES = {
  Byte: 0,
  Int16: -32768,
  UInt16: 65535,
  Int32: -999999,
  UInt32: 0,
  Float32: -9999,
  Float64: -3.4e38,
}

/** The White Mountains in a CRS, with a hole wherever the ground is 900 m high or was not covered. */
function warped(index: number) {
  const name = `warped-${index}.tif`
  if (!existsSync(path('holed.tif'))) {
    run(`gdal_translate -srcwin 200 200 150 130 '${elevation('white-mountains-513-int16.tif')}' crop.tif`)
    run(`gdal_translate -ot Float32 -a_nodata 900 crop.tif holed.tif`)
  }
  if (!existsSync(path(name))) run(`gdalwarp -t_srs '${SYSTEMS[index].srs}' -dstnodata nan holed.tif ${name}`)
  return name
}

function choose(seed: number) {
  const random = seeded(seed)
  const oneOf = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)]
  const format = oneOf('GTiff', 'GTiff', 'GTiff', 'GTiff', 'COG', 'COG', 'AAIGrid')
  const systems = [...SYSTEMS.keys()].filter((index) => format !== 'AAIGrid' || SYSTEMS[index].bare)
  const system = systems[seed % systems.length]
  const type = format === 'AAIGrid' ? oneOf('Int16', 'Float32') : oneOf(...Object.keys(TYPES))
  const isFloat = type.startsWith('Float')
  const compression = oneOf('NONE', 'LZW', 'DEFLATE', 'ZSTD', 'PACKBITS', 'LERC', 'LERC_DEFLATE', 'LERC_ZSTD')
  const holes = oneOf(
    'declared',
    isFloat ? 'nan' : 'declared',
    'mask',
    TYPES[type] ? 'undeclared' : 'declared',
  )
  const { srs } = SYSTEMS[system]
  const unit = oneOf(
    'unnamed',
    'unnamed',
    'band',
    'scale',
    ...(srs.startsWith('EPSG') ? ['vertical CRS'] : []),
  )

  const settings = [`BIGTIFF=${oneOf('YES', 'NO')}`, `GEOTIFF_VERSION=${oneOf('1.0', '1.1')}`]
  if (format === 'GTiff' || compression !== 'PACKBITS') settings.push(`COMPRESS=${compression}`)
  const takesPredictor = ['LZW', 'DEFLATE', 'ZSTD'].includes(compression)
  if (format === 'COG')
    settings.push('BLOCKSIZE=64', `PREDICTOR=${takesPredictor ? oneOf('YES', 'NO') : 'NO'}`)
  else {
    const order = oneOf('LITTLE', 'BIG')
    settings.push(`ENDIANNESS=${order}`, `SPARSE_OK=${oneOf('YES', 'NO')}`)
    settings.push(...oneOf([], ['TILED=YES', 'BLOCKXSIZE=16', 'BLOCKYSIZE=32'], ['BLOCKYSIZE=1000']))
    // GDAL 3.6 cannot read back its own big-endian files with the float predictor.
    if (takesPredictor) settings.push(`PREDICTOR=${oneOf(1, 2, isFloat && order === 'LITTLE' ? 3 : 2)}`)
    if (unit !== 'vertical CRS')
      settings.push(`GEOTIFF_KEYS_FLAVOR=${oneOf('STANDARD', 'STANDARD', 'ESRI_PE')}`)
  }
  const isPoint = random() < 0.3
  return format === 'AAIGrid'
    ? {
        seed,
        format,
        system,
        srs,
        type,
        holes: oneOf('declared', 'undeclared'),
        unit: 'unnamed',
        settings: [],
        isPoint,
      }
    : { seed, format, system, srs, type, holes, unit, settings, isPoint }
}

/** Writes the file and a twin that declares its holes. Gives the metres in one unit of its unscaled heights. */
function write({ format, system, srs, type, holes, unit, settings, isPoint }: ReturnType<typeof choose>) {
  const marker = holes === 'nan' ? 'nan' : TYPES[type]
  const flags = [isPoint ? '-mo AREA_OR_POINT=Point' : '', ...settings.map((setting) => `-co ${setting}`)]
  const metres = { band: 0.3048, 'vertical CRS': US_FOOT }[unit] ?? 1
  // Bytes hold tens of metres.
  const stretch = type === 'Byte' ? 0.1 : unit === 'scale' ? 10 : 1 / metres
  run(`gdal_translate -of VRT -scale 0 1000 0 ${1000 * stretch} ${warped(system)} scaled.vrt`)
  run(`gdalwarp -overwrite -ct +proj=noop -ot ${type} -dstnodata ${marker} scaled.vrt twin.tif`)
  if (unit === 'band') run('gdal_edit.py -units ft twin.tif')
  if (unit === 'scale') flags.push(`-a_scale ${1 / stretch} -a_offset -50`)
  if (unit === 'vertical CRS') flags.push(`-a_srs ${srs}+6360`)
  if (holes === 'mask') flags.push('-mask mask -a_nodata none')
  if (holes === 'undeclared') flags.push('-a_nodata none')
  const name = format === 'AAIGrid' ? 'dem.asc' : 'dem.tif'
  run(`gdal_translate -of ${format} ${flags.join(' ')} twin.tif ${name}`)
  return { name, metres }
}

const COMBINATIONS = Array.from({ length: Number(process.env.SWEEP_SEEDS ?? 36) }, (_, seed) => choose(seed))

test.for(COMBINATIONS)(
  'seed $seed: $format of $type in $srs, holes $holes, unit $unit',
  async (choice, { annotate }) => {
    await annotate(choice.settings.join(' '))
    const { name, metres } = write(choice)
    const map = await load(name)

    const expected = heightsOf(name)
    if (choice.holes === 'undeclared')
      heightsOf('twin.tif').forEach((height, cell) => Number.isNaN(height) && (expected[cell] = NaN))
    expect(expected.some(Number.isNaN)).toBe(true)
    expectHeights(map.data, expected, metres)

    // An ASCII grid holds no CRS, so it has a longitude only if it is in degrees.
    const isBare = choice.format === 'AAIGrid'
    expectPlace(map, isBare ? 'twin.tif' : name, {
      lonLat: isBare ? choice.srs !== 'EPSG:32619' : !SYSTEMS[choice.system].abroad,
    })

    const lacksUnit = SYSTEMS[choice.system].feet && ['unnamed', 'scale'].includes(choice.unit)
    if (lacksUnit) expect(() => checkScale(map, {})).toThrow(/names no unit.*heightScale/)
    else expect(() => checkScale(map, {})).not.toThrow()
  },
)
