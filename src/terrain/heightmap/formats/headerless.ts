import {
  checkSize,
  type DecodeOptions,
  type Decoder,
  type Facts,
  type Raster,
  type Samples,
} from '../decode/Raster.ts'
import { MAX_HEADERLESS_BYTES, MAX_SAMPLES } from '../Heightmap.ts'
import { readAll, type Bytes } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'
import { swapBytes } from './byteOrder.ts'
import { betterWidth, crossesZero, hasWideSamples, isLittleEndian, plausibleFloats } from './smoothness.ts'

const SRTM_VOID = -32768

const limitOf = ({ maxSize }: DecodeOptions, sampleBytes: number): number =>
  (maxSize === undefined ? MAX_HEADERLESS_BYTES / 2 : MAX_SAMPLES) * sampleBytes

/** Takes `bytes` as a grid of samples, and swaps them in place if they are big-endian. */
function gridOf(
  bytes: Bytes,
  Type: { new (buffer: ArrayBuffer): Samples; BYTES_PER_ELEMENT: number },
  littleEndian: boolean,
  options: DecodeOptions,
  load: Load,
): Raster {
  const count = bytes.length / Type.BYTES_PER_ELEMENT
  const width = options.width ?? Math.sqrt(count)
  const height = count / width
  checkSize(Math.ceil(width), Math.ceil(height), options, load)
  if (!Number.isInteger(width) || !Number.isInteger(height)) {
    const problem = options.width
      ? `whole number of rows of width ${width}. Either the width is wrong`
      : 'square. Either it needs the option width,'
    const length = `has ${bytes.length} bytes, which as ${Type.BYTES_PER_ELEMENT * 8}-bit samples make no`
    throw load.error('invalid-file', `${length} ${problem} or the file is truncated.`)
  }

  if (!littleEndian) swapBytes(bytes, Type.BYTES_PER_ELEMENT)
  const samples = new Type(bytes.buffer)
  const better = options.width === undefined && betterWidth(samples, width)
  if (better) {
    throw load.error(
      'invalid-option',
      `has as many samples as a square of ${width}, but its rows fit together at ${better}. Pass its width.`,
    )
  }
  return { width, height, channels: 1, samples }
}

function floatGrid(bytes: Bytes, options: DecodeOptions, load: Load): Raster {
  const [little, big] = [plausibleFloats(bytes, true), plausibleFloats(bytes, false)]
  if (Math.max(little, big) < 0.9) {
    const cure = 'Convert it with gdal_translate or, if its samples do have 16 bits, end its name in .r16.'
    throw load.error('unsupported-format', `holds neither 16-bit samples nor 32-bit floats. ${cure}`)
  }
  const grid = gridOf(bytes, Float32Array, options.littleEndian ?? little >= big, options, load)
  return { ...grid, measured: true, unitless: true }
}

/** RAW as terrain tools write it: unsigned 16-bit levels or 32-bit floats. A GIS may write signed heights. */
export const decodeRaw: Decoder = async (file, options, load) => {
  const bits = options.names.map((name) => /\.r(16|32)$/i.exec(name)?.[1]).find(Boolean)
  const bytes = await readAll(file, load, limitOf(options, bits === '16' ? 2 : 4))
  if (bits ? bits === '32' : hasWideSamples(bytes)) return floatGrid(bytes, options, load)

  const grid = gridOf(bytes, Uint16Array, options.littleEndian ?? isLittleEndian(bytes, true), options, load)
  const isSigned = !bits && crossesZero(new Uint16Array(bytes.buffer))
  return isSigned
    ? { ...grid, samples: new Int16Array(bytes.buffer), measured: true }
    : { ...grid, white: 65535 }
}

/** A tile is one degree square, with samples on its edges, and is named after its south-west corner. */
function placeOfTile({ width, height }: Raster, names: string[]): Facts | undefined {
  const corner = names.map((name) => /([ns])(\d\d)_?([ew])(\d{3})(?!\d)[^/]*$/i.exec(name)).find(Boolean)
  if (!corner || width < 2 || height < 2) return undefined
  const south = Number(corner[2]) * (/s/i.test(corner[1]) ? -1 : 1)
  const west = Number(corner[4]) * (/w/i.test(corner[3]) ? -1 : 1)
  const [halfX, halfY] = [0.5 / (width - 1), 0.5 / (height - 1)]
  return {
    extent: { west: west - halfX, south: south - halfY, east: west + 1 + halfX, north: south + 1 + halfY },
    geoKeys: { GeographicTypeGeoKey: 4326 },
  }
}

/** An SRTM tile: signed 16-bit metres. */
export const decodeHgt: Decoder = async (file, options, load) => {
  const bytes = await readAll(file, load, limitOf(options, 2))
  // Some one-second tiles beyond 50° keep every other column.
  const width = options.width ?? (bytes.length === 1801 * 3601 * 2 ? 1801 : undefined)
  const littleEndian = options.littleEndian ?? isLittleEndian(bytes, false)
  const grid = gridOf(bytes, Int16Array, littleEndian, { ...options, width }, load)
  return { ...grid, measured: true, noData: SRTM_VOID, facts: placeOfTile(grid, options.names) }
}
