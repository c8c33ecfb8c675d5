import type { Extent } from './Georeference.ts'
import { WGS84 } from './Projection.ts'

/** A tile of a web map: at zoom `z` the world is 2^z tiles across, counted east and south from its corner. */
export interface WebTile {
  z: number
  x: number
  y: number
}

/** The width of the world in Web Mercator's units. */
export const WORLD_WIDTH = 2 * Math.PI * WGS84.radius

/** The pixels that tile services add on each side of a tile, by its width. */
const TILE_BORDERS: Record<number, number | undefined> = { 258: 1, 514: 1, 260: 2, 516: 2 }

/**
 * How many pixels a tile of this width reaches past each of its edges. One of 2ⁿ + 1, such as ArcGIS serves, has the
 * centres of its outer pixels on the edges.
 */
export const borderOfTile = (width: number): number =>
  TILE_BORDERS[width] ?? (width > 2 && Number.isInteger(Math.log2(width - 1)) ? 0.5 : 0)

/** A tile's edges in Web Mercator, moved outwards by `margin` of its width. */
export function extentOfTile({ z, x, y }: WebTile, margin = 0): Extent {
  const toMercator = (tiles: number): number => (tiles / 2 ** z - 0.5) * WORLD_WIDTH
  return {
    west: toMercator(x - margin),
    east: toMercator(x + 1 + margin),
    north: -toMercator(y - margin),
    south: -toMercator(y + 1 + margin),
  }
}
