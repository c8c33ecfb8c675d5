import { isPoints } from '../../scene/drawn.ts'
import type { Unit, UnitIds } from '../../units/unit.ts'
import type { Draw } from '../candidates/Draw.ts'

/** One item of a draw, or one feature of that item, as a back end names it. */
export interface Piece {
  draw: Draw
  ordinal: number
  /** A vertex of the primitive that was seen: its first, wherever its corners lie in different features. */
  vertex: number
}

/** The instance or member; 0 for an object that has neither. */
export function itemOf({ draw: { object, items, instanceIds, namer }, ordinal }: Piece): number {
  if (items) return isPoints(object) ? 0 : items[ordinal]
  return instanceIds ? (namer.itemWithId(ordinal) ?? 0) : ordinal
}

export function idsOf(piece: Piece): UnitIds {
  const { draw, ordinal, vertex } = piece
  const { object, items, instanceIds, namer } = draw
  const id = instanceIds ? ordinal : namer.idOfItem(itemOf(piece))
  return namer.idsAt(id, items && isPoints(object) ? items[ordinal] : vertex)
}

/** The `key` that the piece's unit will have, without calling the user's `data`. */
export function keyOf(piece: Piece): string {
  return piece.draw.namer.keyOf(idsOf(piece), piece.draw.owner)
}

export function unitOf<T>(piece: Piece): Unit<T> {
  return piece.draw.namer.unitOf(idsOf(piece), piece.draw.owner)
}
