import type { Georeference } from '../geo/Georeference.ts'
import type { WebTile } from '../geo/webTile.ts'

/** The most samples a heightmap or a biome map may have along one side. */
export const MAX_SIDE = 8193
/** The most samples that are decoded in order to be scaled down: a USGS tile of 10812 a side fits. */
export const MAX_SAMPLES = 2 ** 27
/** The largest grid of 16-bit samples. */
export const MAX_HEADERLESS_BYTES = MAX_SIDE ** 2 * 2

/** A grid of heights. One made by hand needs only `width`, `height` and `data`. */
export interface Heightmap {
  /** Samples in a row, west to east. */
  width: number
  /** Rows, north to south. */
  height: number
  /** `width × height` heights, row by row. NaN is no data. */
  data: ArrayLike<number>
  /** The lowest height. */
  min?: number
  /** The highest height. */
  max?: number
  /** Whether heights are fractions of an unknown range, 0 to 1, rather than real heights. Default false. */
  normalized?: boolean
  /** Metres on the ground between neighbouring samples, as `[x, z]`. Default: unknown. */
  cellSize?: readonly number[]
  /** Where the grid lies. Default: unknown. */
  geo?: Georeference
  /** What the file leaves open: the terrain option that settles it, and the message of the refusal. */
  needs?: { size?: string; heightScale?: string }
}

/** What `loadHeightmap` gives. */
export interface LoadedHeightmap extends Heightmap {
  data: Float32Array<ArrayBuffer>
  min: number
  max: number
  normalized: boolean
  cellSize?: [x: number, z: number]
}

/** A URL, a `File` or `Blob`, or a file's bytes. */
export type HeightmapSource = string | URL | Blob | ArrayBuffer | Uint8Array

export type HeightmapFormat = 'png' | 'tiff' | 'hgt' | 'asc' | 'raw' | 'jpeg' | 'webp'

/** How an image's colours stand for heights. A function gets channels from 0 to 255. */
export type HeightmapEncoding =
  'gray' | 'terrain-rgb' | 'terrarium' | ((r: number, g: number, b: number) => number)

export interface HeightmapOptions {
  /** Default: from the file's first bytes, else from its name. */
  format?: HeightmapFormat
  /** For images. Default `'gray'`, provided that the image is grey. */
  encoding?: HeightmapEncoding
  /** Samples in a row of a RAW or `.hgt` file. Default: the file is square. */
  width?: number
  /** The byte order of a RAW or `.hgt` file. Default: the one that gives smooth ground. */
  littleEndian?: boolean
  /** A value that marks a hole, besides any the file names: as stored, or in metres for an RGB code. Default: none. */
  noData?: number
  /** The web map tile that the file is, which gives it a size and a place. Default: none. */
  tile?: WebTile
  /** The most samples along a side. A larger grid is read from an overview, or scaled down. Default: none. */
  maxSize?: number
  /** Cancels the load, which rejects with the code `'aborted'`. */
  signal?: AbortSignal
  /** Gets the share of the work that is done, rising from 0 to 1. */
  onProgress?: (fraction: number) => void
}
