/** A square of the quadtree. Level 0 is the finest, and a tile holds four of the level below. */
export interface TileKey {
  level: number
  column: number
  row: number
}

/** How tiles lie in local space. */
export interface Tiling {
  /** The corner of least x and z of the tiles in column 0 and row 0. */
  x: number
  z: number
  /** The sides of a tile of level 0. */
  sizeX: number
  sizeZ: number
  /** Along the side of any tile; a power of two. */
  cells: number
  coarsestLevel: number
  /** How many rows of level 0 there are. Undefined if they have no end. */
  rows?: number
  /**
   * Whether tiles hold `cells` pixels a side, each for its centre, rather than `cells + 1` samples from edge to
   * edge. The grid is then laid half a finest pixel off the tiles, so that it runs through the finest pixels' centres.
   */
  hasPixels: boolean
}

export interface Square {
  minX: number
  minZ: number
  maxX: number
  maxZ: number
}

export const idOf = ({ level, column, row }: TileKey): string => `${level}/${column}/${row}`

const parentOf = ({ level, column, row }: TileKey): TileKey => ({
  level: level + 1,
  column: Math.floor(column / 2),
  row: Math.floor(row / 2),
})

export const childrenOf = ({ level, column, row }: TileKey): TileKey[] =>
  [0, 1, 2, 3].map((i) => ({ level: level - 1, column: 2 * column + (i & 1), row: 2 * row + (i >> 1) }))

/** The tile itself, and then each that holds it. */
export function* lineageOf(tiling: Tiling, key: TileKey): Generator<TileKey> {
  for (let at = key; at.level <= tiling.coarsestLevel; at = parentOf(at)) yield at
}

export const exists = ({ rows }: Tiling, { level, row }: TileKey): boolean =>
  rows === undefined || (row >= 0 && row * 2 ** level < rows)

export const keyAt = (tiling: Tiling, level: number, x: number, z: number): TileKey => ({
  level,
  column: Math.floor((x - tiling.x) / (tiling.sizeX * 2 ** level)),
  row: Math.floor((z - tiling.z) / (tiling.sizeZ * 2 ** level)),
})

export function squareOf({ x, z, sizeX, sizeZ }: Tiling, { level, column, row }: TileKey): Square {
  const span = 2 ** level
  return {
    minX: x + column * span * sizeX,
    minZ: z + row * span * sizeZ,
    maxX: x + (column + 1) * span * sizeX,
    maxZ: z + (row + 1) * span * sizeZ,
  }
}
