import type { Object3D } from 'three'
import type { QueryOptions } from '../../picking/Picker.ts'
import { resolveUnits } from '../../scene/units.ts'
import { check } from '../../units/PickError.ts'
import { unitKey, type Marked, type Unit } from '../../units/unit.ts'
import { asDrawn } from '../meshEvents/members.ts'
import { isInScene } from './unitWatch.ts'

/** A hit, a unit, a mesh event, an object, or an object with ids, such as `{ object, featureId }`. */
export type Selectable = Marked | Object3D | null | undefined

function markOf(given: NonNullable<Selectable>): Marked {
  const isUnit = typeof given === 'object' && ('isObject3D' in given || 'object' in given || 'key' in given)
  check('A unit of a selection', given, isUnit, 'a hit, an Object3D, or { object } with its ids')
  return 'isObject3D' in given ? { object: given } : given
}

/** A unit that its object does not have now: one that is filtered out, or has yet to be drawn. */
interface AbsentUnit extends Unit {
  absent: true
}

function absentUnit({ object, instanceId, batchId, index, featureId }: Marked): AbsentUnit {
  const ids = featureId === undefined ? { instanceId, batchId, index } : { featureId }
  return { object, ...ids, owner: object, key: unitKey(object, ids), data: undefined, absent: true }
}

/** The units that an app's arguments name now, as a pick under `groupBy` would give them. */
export function unitsOf(given: Selectable | Iterable<Selectable>, groupBy: QueryOptions['groupBy']): Unit[] {
  const list = typeof given === 'object' && given && Symbol.iterator in given ? [...given] : [given]
  const marks = asDrawn(list.flatMap((one) => (one === null || one === undefined ? [] : markOf(one))))
  // One that is in no scene, as after its removal or from a test's picker, is known by its key alone.
  const isKnownByKey = (mark: Marked): boolean => mark.key !== undefined && !isInScene(mark.object)

  function withOwner(mark: Marked): Marked {
    const owner = mark.key === undefined && groupBy?.(mark.object)
    return owner ? { ...mark, owner, key: unitKey(owner, {}) } : mark
  }

  const named = marks.filter((mark) => mark.object && !isKnownByKey(mark)).map(withOwner)
  const resolved = resolveUnits(named).map((unit, at) => unit ?? absentUnit(named[at]))
  return [...resolved, ...(marks.filter(isKnownByKey) as Unit[])]
}
