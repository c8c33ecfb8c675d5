import type { Extent, GeoKeys } from '../../geo/Georeference.ts'
import { MAX_SAMPLES, MAX_SIDE, type HeightmapFormat, type HeightmapOptions } from '../Heightmap.ts'
import type { ByteSource } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'

export type Samples =
  | Uint8Array
  | Uint8ClampedArray
  | Uint16Array
  | Uint32Array
  | Int8Array
  | Int16Array
  | Int32Array
  | Float32Array
  | Float64Array

/** What a file says of its place and units, before any of it is looked up. */
export interface Facts {
  extent?: Extent
  /** Whether the extent gives only the size of the cells. */
  unplaced?: boolean
  geoKeys?: GeoKeys
  /** The name of the unit of the heights, as spelled. */
  unitName?: string
}

/** What puts a grid's north row first and its west column first. Rows and columns are swapped before any flip. */
export interface Turn {
  swapAxes: boolean
  flipX: boolean
  flipY: boolean
}

/** A file's samples as stored, and what it says about them. */
export interface Raster {
  width: number
  height: number
  /** 1 grey or height, 2 with alpha, 3 RGB, 4 RGBA. */
  channels: number
  /** Row by row, channels interleaved. */
  samples: Samples
  /** One value a pixel, 0 where there is no data. */
  mask?: ArrayLike<number>
  /** The largest value of an unsigned sample type. */
  white?: number
  /** Whether the first channel holds real heights, rather than fractions of `white`. */
  measured?: boolean
  /** Whether floats that lie from about 0 to 1 are fractions, as terrain tools write them. */
  unitless?: boolean
  /** By how many levels compression may have tinted a grey. */
  tint?: number
  /** The stored value that the file declares to be no data. */
  noData?: number
  /** Heights are `stored × scale + offset`. */
  scale?: number
  offset?: number
  turn?: Turn
  facts?: Facts
}

/** What decides how a file is decoded. All of it can be posted to a worker. */
export interface DecodeOptions extends Pick<
  HeightmapOptions,
  'width' | 'littleEndian' | 'noData' | 'maxSize'
> {
  format: HeightmapFormat
  /** The names that the file goes by. */
  names: string[]
}

export type Decoder = (file: ByteSource, options: DecodeOptions, load: Load) => Promise<Raster>

/** The share of a decode that goes to getting the stored samples. The rest makes heights of them. */
export const RASTER_SHARE = 0.7

export const reportDecoded = (load: Load, fraction: number): void => load.report(fraction * RASTER_SHARE)

export const isWithinLimit = (width: number, height: number, maxSize?: number): boolean =>
  maxSize === undefined ? Math.max(width, height) <= MAX_SIDE : width * height <= MAX_SAMPLES

export function checkSize(width: number, height: number, { maxSize }: DecodeOptions, load: Load): void {
  if (!isWithinLimit(width, height, maxSize)) {
    const problem =
      maxSize === undefined
        ? `the limit is ${MAX_SIDE} a side. Crop it, or pass maxSize to read it at a lower resolution.`
        : `maxSize scales down at most ${MAX_SAMPLES}. Give it overviews with gdal_translate -of COG.`
    throw load.error('too-large', `is too large: ${width} × ${height} samples, and ${problem}`)
  }
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw load.error('invalid-file', `gives its size as ${width} × ${height}, which is no grid.`)
  }
}
