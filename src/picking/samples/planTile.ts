// How the target of a pass is divided among units, and how many passes that calls for.
import type { IdRange, Numbering } from './Numbering.ts'

/** Primes, so that the ids along a row of a regular grid do not all land in one slot. */
const HASHED_SLOTS = [61, 251, 1021, 4093, 16381]
const MOST_SLOTS = 16381
/** Where only the front unit is wanted, collisions cost nothing, so a smaller tile does. */
const MOST_SLOTS_FOR_FRONT = 1021
/** The pixels of a tile: what is read back for each pass, at 32 bytes each. */
const TILE_AREA = 65536
const LARGEST_TILE_AREA = 4 * TILE_AREA
const MOST_FIRST_PASSES = 16

/** A tile is a grid of slots, each a cell the size of the window around the picked pixel. */
export interface Tile {
  /** Not counting the one after them, which all users of the stencil buffer share. */
  slots: number
  columns: number
  cellWidth: number
  cellHeight: number
  width: number
  height: number
  /** Whether each unit that needs no stencil has a slot to itself. */
  dealt: boolean
  /** Passes to queue before the first readback. */
  passes: number
  /** After this many passes the answer is certain, whatever they hold. */
  enough: number
}

/** How many features lie on the ray is not known until they are drawn. */
function countUnits(ranges: IdRange[]): number {
  return ranges.reduce((sum, { draw, perItem }) => sum + (draw.features ? Infinity : draw.count * perItem), 0)
}

/** The slots that fit in a tile, which may grow to hold twice the hits that are wanted. */
function slotsThatFit(depth: number, cellArea: number, frontOnly: boolean): number {
  const area = Math.min(Math.max(TILE_AREA, 2 * depth * cellArea), LARGEST_TILE_AREA)
  const cells = Math.max(1, Math.floor(area / cellArea))
  return Math.min(cells, frontOnly ? MOST_SLOTS_FOR_FRONT : MOST_SLOTS)
}

/** n units on the ray collide about n² ÷ 2 ÷ slots times. How many a wider window meets is not known. */
function slotsToHash(depth: number, cellArea: number, most: number): number {
  const fewCollisions = HASHED_SLOTS.find((slots) => slots >= 32 * depth * depth)
  return cellArea === 1 && fewCollisions ? Math.min(fewCollisions, most) : most
}

export function planTile(numbering: Numbering, depth: number, cellWidth: number, cellHeight: number): Tile {
  const cellArea = cellWidth * cellHeight
  const frontOnly = depth === 1 && cellArea === 1
  const pickable = numbering.ranges.filter(({ draw }) => draw.pickable)
  const usesStencil = ({ draw }: IdRange): boolean => draw.material.stencilWrite

  const units = countUnits(pickable)
  const most = slotsThatFit(depth, cellArea, frontOnly)
  const dealt = units <= most
  const slots = dealt ? Math.max(1, units) : slotsToHash(depth, cellArea, most)
  const cells = slots + (numbering.ranges.some(usesStencil) ? 1 : 0)
  const columns = Math.min(cells, Math.ceil(Math.sqrt((cells * cellHeight) / cellWidth)))
  const [width, height] = [columns * cellWidth, Math.ceil(cells / columns) * cellHeight]

  // Each pass finds one of the units that share the stencil slot.
  const sharing = countUnits(pickable.filter(usesStencil))
  const toFindAll = dealt ? Math.max(1, sharing) : Infinity
  const enough = frontOnly ? 1 : toFindAll
  // A second pass is what shows that the first one missed nothing in front.
  const worthQueuing = Math.max(2, Math.min(sharing, depth, MOST_FIRST_PASSES))
  const passes = Math.min(enough, worthQueuing)
  return { slots, columns, cellWidth, cellHeight, width, height, dealt, passes, enough }
}
