import { Box3 } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import { GROUND, REMOTE_HOLE, type Heightfield } from './Heightfield.ts'
import { between, grow, lastColumn, lastRow, type TerrainRectangle } from './rectangle.ts'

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

/** One with nothing measured yet. */
export function createQuadtree(field: Heightfield): Quadtree {
  const top = Math.max(PATCH_LEVEL, Math.ceil(Math.log2(Math.max(field.width, field.height) - 1)))
  return Array.from({ length: top + 1 }, (_, level) => emptyLevel(field, level))
}

/** The blocks of a level that hold any texel of an area. A texel on a border belongs to the blocks on both sides. */
export function blocksOver(levels: Quadtree, level: number, area: TerrainRectangle): TerrainRectangle {
  const { columns, rows } = levels[level]
  return between(
    Math.max(area.column - 1, 0) >> level,
    Math.max(area.row - 1, 0) >> level,
    Math.min(lastColumn(area) >> level, columns - 1),
    Math.min(lastRow(area) >> level, rows - 1),
  )
}

function measureFinest(
  field: Heightfield,
  { columns, ranges }: Level,
  blocks: TerrainRectangle,
  row: number,
): void {
  const { width, height, heights, holes } = field
  const side = 1 << FINEST_LEVEL
  const south = Math.min((row + 1) * side, height - 1)
  for (let column = blocks.column, last = lastColumn(blocks); column <= last; column++) {
    const east = Math.min((column + 1) * side, width - 1)
    let low = Infinity
    let high = -Infinity
    for (let z = row * side; z <= south; z++) {
      for (let i = z * width + column * side, end = z * width + east; i <= end; i++) {
        if (holes !== null && holes[i] !== GROUND) continue
        if (heights[i] < low) low = heights[i]
        if (heights[i] > high) high = heights[i]
      }
    }
    ranges[(row * columns + column) * 2] = low
    ranges[(row * columns + column) * 2 + 1] = high
  }
}

function mergeRanges(parent: Level, children: Level, blocks: TerrainRectangle, row: number): void {
  for (let column = blocks.column, last = lastColumn(blocks); column <= last; column++) {
    let low = Infinity
    let high = -Infinity
    for (let z = row * 2; z < Math.min(row * 2 + 2, children.rows); z++) {
      for (let x = column * 2; x < Math.min(column * 2 + 2, children.columns); x++) {
        const child = z * children.columns + x
        low = Math.min(low, children.ranges[child * 2])
        high = Math.max(high, children.ranges[child * 2 + 1])
      }
    }
    parent.ranges[(row * parent.columns + column) * 2] = low
    parent.ranges[(row * parent.columns + column) * 2 + 1] = high
  }
}

/** Redoes the ranges of the blocks over an area, and the field's `min` and `max`. */
export function* measureRanges(field: Heightfield, levels: Quadtree, area: TerrainRectangle): Steps {
  for (let level = FINEST_LEVEL; level < levels.length; level++) {
    const blocks = blocksOver(levels, level, area)
    for (let row = blocks.row; row <= lastRow(blocks); row++) {
      if (level === FINEST_LEVEL) measureFinest(field, levels[level], blocks, row)
      else mergeRanges(levels[level], levels[level - 1], blocks, row)
      yield
    }
  }
  const { ranges } = levels[levels.length - 1]
  const hasGround = ranges[0] <= ranges[1]
  field.min = hasGround ? ranges[0] : 0
  field.max = hasGround ? ranges[1] : 0
}

/** How far a texel lies from a height. One that is never drawn does not count. */
function gapAt({ heights, holes }: Heightfield, texel: number, height: number): number {
  return holes !== null && holes[texel] === REMOTE_HOLE ? 0 : Math.abs(height - heights[texel])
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
        gapAt(field, top + mid, nw + (ne - nw) * u),
        gapAt(field, bottom + mid, sw + (se - sw) * u),
        gapAt(field, middle + x, nw + (sw - nw) * v),
        gapAt(field, middle + east, ne + (se - ne) * v),
        gapAt(field, middle + mid, se + (sw - se) * (1 - u) + (ne - se) * (1 - v)),
      )
    }
  }
  return error
}

function worstChild({ columns, rows, errors }: Level, column: number, row: number): number {
  let error = 0
  for (let z = row * 2; z < Math.min(row * 2 + 2, rows); z++) {
    for (let x = column * 2; x < Math.min(column * 2 + 2, columns); x++) {
      error = Math.max(error, errors[z * columns + x])
    }
  }
  return error
}

/** Redoes the errors that the heights of an area bear on. */
export function* measureErrors(field: Heightfield, levels: Quadtree, area: TerrainRectangle): Steps {
  for (let level = PATCH_LEVEL + 1; level < levels.length; level++) {
    const { columns, errors } = levels[level]
    const step = 2 ** (level - PATCH_LEVEL)
    // One cell beyond a block counts too, since a finer neighbour's rim is stitched to this step.
    const blocks = blocksOver(levels, level, grow(area, step, field))
    for (let row = blocks.row; row <= lastRow(blocks); row++) {
      for (let column = blocks.column; column <= lastColumn(blocks); column++) {
        const [west, north] = [(column << level) - step, (row << level) - step]
        const own = coarseningError(field, step, west, north, PATCH_CELLS + 2)
        errors[row * columns + column] = worstChild(levels[level - 1], column, row) + own
        yield
      }
    }
  }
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
