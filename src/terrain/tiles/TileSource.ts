import type { Georeference } from '../geo/Georeference.ts'
import type { Point } from '../geo/Projection.ts'
import { TerrainError } from '../TerrainError.ts'
import type { Square, TileKey, Tiling } from './Tiling.ts'

/** A tile as it arrived: a square grid, row by row. */
export interface TileData {
  side: number
  /** Local units, with NaN in holes. */
  heights: Float32Array
  /** Both 0 if it is all holes. */
  min: number
  max: number
  biomes?: { data: Uint16Array; ids: number[] }
}

/** Where tiles come from. */
export interface TileSource {
  /** It may change when the first tile arrives, and never after. */
  readonly tiling: Tiling
  load(key: TileKey, signal: AbortSignal): Promise<TileData>
  /** Undefined if there is no imagery. */
  readonly loadImagery?: (key: TileKey, signal: AbortSignal) => Promise<ImageBitmap>
  toLonLat(x: number, z: number): Point | null
  fromLonLat(longitude: number, latitude: number): Point | null
  georeferenceOf(square: Square): Georeference | undefined
}

/** A failure that may be gone on a later try. */
export class PassingFailure extends TerrainError {
  /** The least wait before that try, in milliseconds. */
  readonly wait: number

  constructor(message: string, wait = 0, options?: ErrorOptions) {
    super('load-failed', message, options)
    this.wait = wait
  }
}

/** Copies a grid in local units, without the `border` samples on each of its sides. */
export function toTileData(
  values: ArrayLike<number>,
  width: number,
  border: number,
  scale: number,
): TileData {
  const side = width - 2 * border
  const heights = new Float32Array(side * side)
  let min = Infinity
  let max = -Infinity
  for (let row = 0, i = 0; row < side; row++) {
    for (let from = (row + border) * width + border, end = from + side; from < end; from++, i++) {
      const height = Math.fround(values[from] * scale)
      heights[i] = Number.isFinite(height) ? height : NaN
      if (heights[i] < min) min = height
      if (heights[i] > max) max = height
    }
  }
  return min <= max ? { side, heights, min, max } : { side, heights, min: 0, max: 0 }
}
