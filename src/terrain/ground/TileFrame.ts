import type { Vector2, Vector4 } from 'three'
import type { Relief } from './buildRelief.ts'

/**
 * Finest cells after which the pattern of textures is mirrored. So its coordinates stay small enough for a 32-bit
 * float to place it to 1/250 of a cell, and it has no seam.
 */
export const TEXTURE_SPAN = 2 ** 15

/** What makes a grid one tile of a larger ground, so that it agrees with the tiles around it. */
export interface TileFrame {
  /** Samples on each side that repeat the neighbours'. Normals, rules and blends read them; they are not drawn. */
  apron: number
  /** The grid without its apron, which patches are chosen from. */
  drawn: Relief
  /** How far a wall, or skirt, hangs from the west, east, north and south edges, to close the gap to a neighbour. */
  skirts: Vector4
  /** Those that cast shadows: only between levels, since a skirt leaves a faint line under a soft shadow's filter. */
  shadowSkirts: Vector4
  /** The x and z of the grid's centre on the whole ground. */
  origin: Vector2
  /** As `origin`, less a whole number of mirrored pairs of `TEXTURE_SPAN`. */
  textureOrigin: Vector2
  /** The grid's first column and row, counted in the cells of the finest tiles. */
  firstTexel: Vector2
  /** How many cells of the finest tiles one of its own spans. */
  texelStep: number
}
