import { Box3 } from 'three'
import type { Steps } from '../steps.ts'
import type { Heightfield } from './Heightfield.ts'

/** A patch is 2⁵ = 32 cells a side at full resolution, and is drawn with as many however much it covers. */
export const PATCH_LEVEL = 5
export const PATCH_CELLS = 1 << PATCH_LEVEL

/** Height ranges are kept for blocks of 2² = 4 cells a side and up: finer ones would outweigh the heights. */
export const FINEST_LEVEL = 2

/** Square blocks of 2^level cells, row by row. */
export interface Level {
  columns: number
  rows: number
  /** Each block's lowest and highest ground. All holes leave the first above the second. */
  ranges: Float32Array
  /** From `PATCH_LEVEL` up: the furthest, vertically, that the block drawn as one patch lies from the true surface. */
  errors: Float32Array
}

/** By level; the last is a single block. Those below `FINEST_LEVEL` have no ranges. */
export type Quadtree = Level[]

function emptyLevel({ width, height }: Heightfield, level: number): Level {
  const columns = Math.ceil((width - 1) / 2 ** level)
  const rows = Math.ceil((height - 1) / 2 ** level)
  const ranges = new Float32Array(level >= FINEST_LEVEL ? columns * rows * 2 : 0)
  return { columns, rows, ranges, errors: new Float32Array(level >= PATCH_LEVEL ? columns * rows : 0) }
}

function measureRanges(
  { width, height, heights, holes }: Heightfield,
  { columns, ranges }: Level,
  row: number,
): void {
  const side = 1 << FINEST_LEVEL
  const south = Math.min((row + 1) * side, height - 1)
  for (let column = 0; column < columns; column++) {
    const east = Math.min((column + 1) * side, width - 1)
    let low = Infinity
    let high = -Infinity
    for (let z = row * side; z <= south; z++) {
      for (let i = z * width + column * side, end = z * width + east; i <= end; i++) {
        if (holes !== null && holes[i] === 1) continue
        if (heights[i] < low) low = heights[i]
        if (heights[i] > high) high = heights[i]
      }
    }
    ranges[(row * columns + column) * 2] = low
    ranges[(row * columns + column) * 2 + 1] = high
  }
}

function mergeChildren(parent: Level, children: Level, row: number): void {
  for (let column = 0; column < parent.columns; column++) {
    let low = Infinity
    let high = -Infinity
    let error = 0
    for (let z = row * 2; z < Math.min(row * 2 + 2, children.rows); z++) {
      for (let x = column * 2; x < Math.min(column * 2 + 2, children.columns); x++) {
        const child = z * children.columns + x
        low = Math.min(low, children.ranges[child * 2])
        high = Math.max(high, children.ranges[child * 2 + 1])
        if (children.errors.length > 0) error = Math.max(error, children.errors[child])
      }
    }
    const block = row * parent.columns + column
    parent.ranges[block * 2] = low
    parent.ranges[block * 2 + 1] = high
    if (parent.errors.length > 0) parent.errors[block] = error
  }
}

/** How far the cells of `step` that start at these texels lie from the surface drawn at half that step. */
function coarseningError(
  field: Heightfield,
  step: number,
  west: number,
  north: number,
  cells: number,
): number {
  const { width, height, heights } = field
  let error = 0
  for (let z = Math.max(north, 0); z < Math.min(north + cells * step, height - 1); z += step) {
    // Cells on the last row and column are cut short, which moves their middle.
    const rows = Math.min(step, height - 1 - z)
    const midRows = Math.min(step / 2, rows)
    const v = midRows / rows
    const top = z * width
    const middle = top + midRows * width
    const bottom = top + rows * width
    for (let x = Math.max(west, 0); x < Math.min(west + cells * step, width - 1); x += step) {
      const east = Math.min(x + step, width - 1)
      const mid = Math.min(x + step / 2, east)
      const u = (mid - x) / (east - x)
      const nw = heights[top + x]
      const ne = heights[top + east]
      const sw = heights[bottom + x]
      const se = heights[bottom + east]
      error = Math.max(
        error,
        Math.abs(nw + (ne - nw) * u - heights[top + mid]),
        Math.abs(sw + (se - sw) * u - heights[bottom + mid]),
        Math.abs(nw + (sw - nw) * v - heights[middle + x]),
        Math.abs(ne + (se - ne) * v - heights[middle + east]),
        Math.abs(se + (sw - se) * (1 - u) + (ne - se) * (1 - v) - heights[middle + mid]),
      )
    }
  }
  return error
}

export function* buildQuadtree(field: Heightfield): Steps<Quadtree> {
  const top = Math.max(PATCH_LEVEL, Math.ceil(Math.log2(Math.max(field.width, field.height) - 1)))
  const levels = Array.from({ length: top + 1 }, (_, level) => emptyLevel(field, level))
  for (let row = 0; row < levels[FINEST_LEVEL].rows; row++)
    yield measureRanges(field, levels[FINEST_LEVEL], row)
  for (let level = FINEST_LEVEL + 1; level <= top; level++) {
    const { columns, rows, errors } = levels[level]
    const step = 2 ** (level - PATCH_LEVEL)
    for (let row = 0; row < rows; row++) {
      yield mergeChildren(levels[level], levels[level - 1], row)
      if (level <= PATCH_LEVEL) continue
      // One cell beyond the block counts too, since a finer neighbour's rim is stitched to this step.
      for (let column = 0; column < columns; column++) {
        const [west, north] = [(column << level) - step, (row << level) - step]
        errors[row * columns + column] += coarseningError(field, step, west, north, PATCH_CELLS + 2)
        yield
      }
    }
  }
  return levels
}

/** Sets `box` to the local bounds of a block's ground. It is empty if the block is all holes. */
export function blockBounds(
  field: Heightfield,
  levels: Quadtree,
  level: number,
  column: number,
  row: number,
  box: Box3,
): Box3 {
  const { width, height, cellX, cellZ } = field
  const { columns, ranges } = levels[level]
  const block = row * columns + column
  const west = (column << level) - (width - 1) / 2
  const north = (row << level) - (height - 1) / 2
  box.min.set(west * cellX, ranges[block * 2], north * cellZ)
  box.max.set(
    Math.min(west + (1 << level), (width - 1) / 2) * cellX,
    ranges[block * 2 + 1],
    Math.min(north + (1 << level), (height - 1) / 2) * cellZ,
  )
  return box
}

/** The bounds of the blocks that have ground, on a level of at most 32 blocks a side. */
export function coarseBlocks(field: Heightfield, levels: Quadtree): Box3[] {
  const level = Math.max(FINEST_LEVEL, levels.length - 6)
  const { columns, rows } = levels[level]
  return Array.from({ length: columns * rows }, (_, block) =>
    blockBounds(field, levels, level, block % columns, Math.floor(block / columns), new Box3()),
  ).filter((box) => !box.isEmpty())
}
