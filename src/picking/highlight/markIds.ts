// Marks some units of a draw that draws others too.
import type { UnitIds } from '../../units/unit.ts'
import { goesByVertex, type Draw } from '../candidates/Draw.ts'
import type { IdMarks } from '../samples/IdMarks.ts'
import { MARKED, type IdMark } from '../samples/marks.ts'
import { idIn, type IdRange } from '../samples/Numbering.ts'
import { idsOf } from '../samples/Piece.ts'

/** The ordinals of the draw that one unit's ids name. */
function ordinalsOf(draw: Draw, ids: UnitIds, places: Map<number, number> | undefined): Iterable<number> {
  const id = ids.instanceId ?? ids.batchId
  if (id === undefined) return Array(draw.count).keys()
  const ordinal = places ? places.get(id) : id
  return ordinal !== undefined && ordinal < draw.count ? [ordinal] : []
}

/** Marks each point or instance that has one of these feature ids. */
function markClasses(marks: IdMarks, range: IdRange, features: Set<number | undefined>): void {
  const { draw, perItem } = range
  for (let ordinal = 0; ordinal < draw.count; ordinal++) {
    for (let vertex = 0; vertex < perItem; vertex++) {
      if (features.has(idsOf({ draw, ordinal, vertex }).featureId))
        marks.set(idIn(range, ordinal, vertex), MARKED)
    }
  }
}

export function markIds(marks: IdMarks, range: IdRange, wanted: UnitIds[]): void {
  const { draw, perItem } = range
  const places = draw.items && new Map(Array.from(draw.items, (item, ordinal) => [item, ordinal]))
  const featuresByOrdinal = new Map<number, Map<number, IdMark>>()
  const classes = new Set<number>()
  for (const ids of wanted) {
    const { instanceId, index, featureId } = ids
    if (featureId !== undefined && !draw.features && (instanceId ?? index) === undefined) {
      classes.add(featureId)
      continue
    }
    for (const ordinal of ordinalsOf(draw, ids, places)) {
      if (goesByVertex(draw) && index !== undefined) marks.set(idIn(range, ordinal, index), MARKED)
      else if (draw.features && featureId !== undefined)
        featuresByOrdinal.set(ordinal, (featuresByOrdinal.get(ordinal) ?? new Map()).set(featureId, MARKED))
      else for (let vertex = 0; vertex < perItem; vertex++) marks.set(idIn(range, ordinal, vertex), MARKED)
    }
  }
  for (const [ordinal, features] of featuresByOrdinal) marks.setFeatures(range, ordinal, features)
  if (classes.size > 0) markClasses(marks, range, classes)
}
