/**
 * Stand-in heights for holes. A coarse triangle that shows some ground may have a hole for a corner, so that hole
 * needs a height like the ground's. It is taken from the nearest ground alone, whatever was there before, so an
 * edited terrain draws exactly as a fresh one does, and an edit changes only the stand-ins near it.
 */
import type { Steps } from '../../tasks/steps.ts'
import { GROUND, HOLE, REMOTE_HOLE, type Heightfield } from './Heightfield.ts'
import { FINEST_LEVEL, blocksOver, type Level, type Quadtree } from './quadtree.ts'
import { between, lastColumn, lastRow, type TerrainRectangle } from './rectangle.ts'

const FINEST_SIDE = 1 << FINEST_LEVEL

/** The mean of the ground in the eight texels around; NaN if there is none. */
function meanOfNeighbours(
  { width, height, heights }: Heightfield,
  holes: Uint8Array,
  x: number,
  z: number,
): number {
  let sum = 0
  let count = 0
  for (let row = Math.max(z - 1, 0); row <= Math.min(z + 1, height - 1); row++) {
    for (let column = Math.max(x - 1, 0); column <= Math.min(x + 1, width - 1); column++) {
      if (holes[row * width + column] !== GROUND) continue
      sum += heights[row * width + column]
      count++
    }
  }
  return sum / count
}

/** The mean height of the blocks of one level that hold a texel; NaN if none has ground. */
function meanOfBlocks({ columns, rows, ranges }: Level, level: number, x: number, z: number): number {
  let sum = 0
  let count = 0
  for (let row = Math.max(z - 1, 0) >> level; row <= Math.min(z >> level, rows - 1); row++) {
    for (let column = Math.max(x - 1, 0) >> level; column <= Math.min(x >> level, columns - 1); column++) {
      const at = (row * columns + column) * 2
      if (ranges[at] > ranges[at + 1]) continue
      sum += ranges[at] + ranges[at + 1]
      count += 2
    }
  }
  return sum / count
}

/** Whether a texel is a vertex of the cells of 2^level. The last row and column are vertices at every level. */
function isVertex({ width, height }: Heightfield, level: number, x: number, z: number): boolean {
  const offStep = (1 << level) - 1
  return ((x & offStep) === 0 || x === width - 1) && ((z & offStep) === 0 || z === height - 1)
}

function fillHole(field: Heightfield, holes: Uint8Array, levels: Quadtree, x: number, z: number): void {
  const texel = z * field.width + x
  let height = meanOfBlocks(levels[FINEST_LEVEL], FINEST_LEVEL, x, z)
  let isRemote = false
  if (!Number.isNaN(height)) {
    const nearer = meanOfNeighbours(field, holes, x, z)
    if (!Number.isNaN(nearer)) height = nearer
  } else if (x % FINEST_SIDE !== 0 && x !== field.width - 1) {
    // Any fair height will do, and this spares most of a large void the search below.
    height = field.heights[texel - 1]
    isRemote = true
  }
  for (let level = FINEST_LEVEL + 1; Number.isNaN(height) && level < levels.length; level++) {
    height = meanOfBlocks(levels[level], level, x, z)
    isRemote = !isVertex(field, level, x, z)
  }
  field.heights[texel] = Number.isNaN(height) ? 0 : height
  holes[texel] = isRemote || Number.isNaN(height) ? REMOTE_HOLE : HOLE
}

/** Gives each hole of an area its stand-in. The quadtree's ranges must be up to date. */
export function* fillHoles(field: Heightfield, levels: Quadtree, area: TerrainRectangle): Steps {
  const { holes, width } = field
  if (!holes) return
  const fillRow = (z: number): void => {
    for (let x = area.column, last = lastColumn(area); x <= last; x++) {
      if (holes[z * width + x] !== GROUND) fillHole(field, holes, levels, x, z)
    }
  }
  for (let z = area.row; z <= lastRow(area); z++) yield fillRow(z)
}

/** The texels of the finest blocks over an area. An edit to the area may change the stand-in of any of them. */
export function surroundingsOf(
  field: Heightfield,
  levels: Quadtree,
  area: TerrainRectangle,
): TerrainRectangle {
  const blocks = blocksOver(levels, FINEST_LEVEL, area)
  return between(
    blocks.column * FINEST_SIDE,
    blocks.row * FINEST_SIDE,
    Math.min((lastColumn(blocks) + 1) * FINEST_SIDE, field.width - 1),
    Math.min((lastRow(blocks) + 1) * FINEST_SIDE, field.height - 1),
  )
}

/** Further off, an edit bears only on the corners of the coarser blocks over it. Returns those that changed. */
export function refillCorners(
  field: Heightfield,
  levels: Quadtree,
  area: TerrainRectangle,
): TerrainRectangle[] {
  const { holes, heights, width, height } = field
  const changed: TerrainRectangle[] = []
  for (let level = FINEST_LEVEL + 1; holes && level < levels.length; level++) {
    const blocks = blocksOver(levels, level, area)
    for (let row = blocks.row; row <= lastRow(blocks) + 1; row++) {
      for (let column = blocks.column; column <= lastColumn(blocks) + 1; column++) {
        const x = Math.min(column << level, width - 1)
        const z = Math.min(row << level, height - 1)
        const texel = z * width + x
        const kind = holes[texel]
        if (kind === GROUND) continue
        const standIn = heights[texel]
        fillHole(field, holes, levels, x, z)
        if (holes[texel] !== kind || heights[texel] !== standIn) changed.push(between(x, z, x, z))
      }
    }
  }
  return changed
}
