// How units are numbered, and how a pass's tile is divided among them.
import type { BufferGeometry } from 'three'
import { memberVertices } from '../spatial/threeInternals.ts'
import { PickError } from '../units/PickError.ts'
import { goesByVertex, type Draw, type Piece } from './draw.ts'
import { isBatched } from './kinds.ts'

/** Primes, so that the ids along a row of a regular grid do not all land in one slot. */
const HASHED_SLOTS = [61, 251, 1021, 4093, 16381]
/** The pixels of a tile: what is read back for each pass, at 32 bytes each. */
const TILE_AREA = 65536
const LARGEST_TILE_AREA = 4 * TILE_AREA
const MAX_ID = 2 ** 32 - 1

/** A draw's ids run from `first`, with `perItem` of them for each item. */
export interface IdRange {
  draw: Draw
  first: number
  perItem: number
}

/** The vertices of one item: those of a member, else all. */
export function vertexSpan(
  { object, geometry, items }: Draw,
  ordinal: number,
): { start: number; count: number } {
  if (!isBatched(object) || !items) return { start: 0, count: vertexCountOf(geometry) }
  return memberVertices(object, items[ordinal])
}

function vertexCountOf({ attributes, drawRange }: BufferGeometry): number {
  // three draws nothing of a geometry that has neither positions nor a draw range.
  return attributes.position?.count ?? (drawRange.count === Infinity ? 0 : drawRange.start + drawRange.count)
}

/** Where there is no room beside an id for the feature, `featuresByVertex` numbers each vertex. */
export function idsPerItem(draw: Draw, featuresByVertex: boolean): number {
  let most = 1
  if (goesByVertex(draw) || (featuresByVertex && draw.features)) {
    const ordinals = isBatched(draw.object) ? draw.count : 1
    for (let at = 0; at < ordinals; at++) most = Math.max(most, vertexSpan(draw, at).count)
  }
  return most
}

/** Gives every piece an id from 1 up: `first + ordinal × perItem + vertex % perItem`. */
export class Numbering {
  readonly ranges: IdRange[] = []
  /** One past the last id. */
  readonly end: number

  constructor(draws: Draw[], featuresByVertex: boolean) {
    let first = 1
    for (const draw of draws) {
      const perItem = idsPerItem(draw, featuresByVertex)
      this.ranges.push({ draw, first, perItem })
      if (draw.pickable) first += draw.count * perItem
    }
    if (!(first <= MAX_ID))
      throw new PickError('failed', `A pick cannot tell more than ${MAX_ID} units apart.`)
    this.end = first
  }

  rangeOf(id: number): IdRange {
    const { ranges } = this
    let [low, high] = [0, ranges.length - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if (ranges[middle].first <= id) low = middle
      else high = middle - 1
    }
    return ranges[low]
  }

  pieceOf(id: number): Piece {
    const { draw, first, perItem } = this.rangeOf(id)
    const ordinal = Math.floor((id - first) / perItem)
    const { start } = vertexSpan(draw, ordinal)
    return {
      draw,
      ordinal,
      vertex: start + ((((id - first) % perItem) - (start % perItem) + perItem) % perItem),
    }
  }
}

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

export function planTile(numbering: Numbering, depth: number, cellWidth: number, cellHeight: number): Tile {
  const cell = cellWidth * cellHeight
  const ranges = numbering.ranges.filter(({ draw }) => draw.pickable)
  // How many features lie on the ray is not known until they are drawn.
  const unitsOf = ({ draw, perItem }: IdRange): number => (draw.features ? Infinity : draw.count * perItem)
  const sharing = ranges.reduce(
    (sum, range) => sum + (range.draw.material.stencilWrite ? unitsOf(range) : 0),
    0,
  )
  const frontOnly = depth === 1 && cell === 1
  const room = Math.max(
    1,
    Math.floor(Math.min(Math.max(TILE_AREA, 2 * depth * cell), LARGEST_TILE_AREA) / cell),
  )
  const most = Math.min(room, frontOnly ? 1021 : 16381)
  const dealt = numbering.end - 1 <= most && !ranges.some(({ draw }) => draw.features)
  // n units on the ray collide about n² ÷ 2 ÷ slots times.
  const hashed = HASHED_SLOTS.find((count) => count >= 32 * depth * depth) ?? most
  const slots = dealt ? Math.max(1, numbering.end - 1) : Math.min(cell === 1 ? hashed : most, most)
  const cells = slots + (numbering.ranges.some(({ draw }) => draw.material.stencilWrite) ? 1 : 0)
  const columns = Math.min(cells, Math.ceil(Math.sqrt((cells * cellHeight) / cellWidth)))
  const enough = frontOnly ? 1 : dealt ? Math.max(1, sharing) : Infinity
  return {
    slots,
    columns,
    cellWidth,
    cellHeight,
    width: columns * cellWidth,
    height: Math.ceil(cells / columns) * cellHeight,
    dealt,
    passes: Math.min(enough, Math.max(2, Math.min(sharing, depth, 16))),
    enough,
  }
}
