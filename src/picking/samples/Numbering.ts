import type { BufferGeometry } from 'three'
import { isBatched } from '../../scene/drawn.ts'
import { memberVertices } from '../../spatial/threeInternals.ts'
import { PickError } from '../../units/PickError.ts'
import { goesByVertex, type Draw } from '../candidates/Draw.ts'
import type { Piece } from './Piece.ts'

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

/** The id of one vertex of one item. */
export function idIn({ first, perItem }: IdRange, ordinal: number, vertex: number): number {
  return first + ordinal * perItem + (vertex % perItem)
}

/** Gives every piece an id from 1 up. */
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
    // The item's one vertex whose number leaves this remainder.
    const remainder = (id - first) % perItem
    return { draw, ordinal, vertex: start + ((remainder - (start % perItem) + perItem) % perItem) }
  }
}
