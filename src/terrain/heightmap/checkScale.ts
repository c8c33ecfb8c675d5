import { TerrainError } from '../TerrainError.ts'
import type { Heightmap } from './Heightmap.ts'

/** Relief over width, past which the ground is a spike: at one unit a cell, and at the cell size of its file. */
const STEEPEST = { assumed: 1, stated: 50 }
/** A smaller grid may be one cliff, so it cannot prove its own cell size wrong. */
const ENOUGH_SAMPLES = 256

const rounded = (length: number): number => Number(length.toPrecision(3))

/**
 * Refuses to build a terrain from a file whose size or unit of height is neither known nor given, or whose ground
 * is not plausible. A heightmap made by hand always passes.
 */
export function checkScale(
  heightmap: Heightmap,
  { size, heightScale }: { size?: readonly number[]; heightScale?: number },
): void {
  const { width, height, min, max, normalized, cellSize, needs } = heightmap
  if (needs?.heightScale && heightScale === undefined) {
    throw new TerrainError('invalid-option', needs.heightScale)
  }
  // Only a loaded file says that it is not normalized.
  if (size !== undefined || normalized !== false || min === undefined || max === undefined) return

  const [cellX, cellZ] = cellSize ?? [1, 1]
  const extent = Math.max(width * cellX, height * cellZ)
  const relief = (max - min) * Math.abs(heightScale ?? 1)
  const isSpike = cellSize
    ? width * height >= ENOUGH_SAMPLES && relief > STEEPEST.stated * extent
    : relief > STEEPEST.assumed * extent
  // Scaling the heights to cells of one unit settles the size too.
  if (needs?.size && !cellSize && (heightScale === undefined || isSpike)) {
    throw new TerrainError('invalid-option', needs.size)
  }
  if (!isSpike || heightScale !== undefined) return
  throw new TerrainError(
    'invalid-option',
    `The heightmap ${cellSize ? 'gives a cell size that cannot be right' : 'gives no cell size'}: the terrain ` +
      `would be ${rounded(extent)} wide and ${rounded(relief)} high. Give it size: [x, z] in the unit of its ` +
      'heights, or a heightScale.',
  )
}
