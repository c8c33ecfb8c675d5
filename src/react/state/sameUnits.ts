import type { PickHit } from '../../units/hit.ts'
import type { Unit } from '../../units/unit.ts'
import { isAlike } from './isAlike.ts'

/** A row that is known by its `featureId` keeps its key when a sort gives it another number. */
function wasRenumbered(a: Unit, b: Unit): boolean {
  const isSameFeature = a.featureId !== undefined && a.featureId === b.featureId
  return isSameFeature && (a.index !== b.index || a.instanceId !== b.instanceId)
}

export function sameUnit(a: Unit, b: Unit): boolean {
  return a.key === b.key && !wasRenumbered(a, b) && isAlike(a.data, b.data)
}

/** Hits from a user's test picker may have no point. */
function samePoint({ point: a }: Partial<PickHit>, { point: b }: Partial<PickHit>): boolean {
  return a?.x === b?.x && a?.y === b?.y && a?.z === b?.z
}

/** Whether two lists name the same units, at the same points. */
export function sameHits(a: PickHit[], b: PickHit[]): boolean {
  return a.length === b.length && a.every((hit, at) => sameUnit(hit, b[at]) && samePoint(hit, b[at]))
}

/**
 * The list to show: the one already `shown` where a render would change nothing. Its units then take over
 * the new `data`, which is alike, so that a function in it is never an old one.
 */
export function keepIfSame<Shown extends Unit>(shown: Shown[], fresh: Shown[]): Shown[] {
  if (shown.length !== fresh.length || !shown.every((unit, at) => sameUnit(unit, fresh[at]))) return fresh
  shown.forEach((unit, at) => unit.data !== fresh[at].data && (unit.data = fresh[at].data))
  return shown
}
