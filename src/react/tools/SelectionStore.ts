import type { Object3D } from 'three'
import { groupOwnerOf, resolveUnits } from '../../scene/units.ts'
import type { Marked, Unit } from '../../units/unit.ts'
import { asDrawn, memberAt } from '../meshEvents/members.ts'
import { keepIfSame } from '../state/sameUnits.ts'
import { createUnitWatch, isInScene } from './unitWatch.ts'

interface Entry {
  unit: Unit
  /** The drei `<Instance>` or `<Point>` that it is. Its number changes as others come and go. */
  member: Object3D | undefined
  /** Only a unit that has been in a scene can leave one. A test's fake units never are. */
  wasInScene: boolean
  /** Its object does not have it now. A row with a `featureId` waits so until it is back. */
  absent: boolean
}

/** A set of units, by key, in the order in which they were added. */
export interface SelectionStore {
  units: () => Unit[]
  has(key: string): boolean
  /** Whether there is nothing to keep up to date. */
  isEmpty(): boolean
  set(units: Unit[]): void
  add(units: Unit[]): void
  remove(units: Unit[]): void
  toggle(units: Unit[]): void
  /** Drops what has left the scene, and gives the rest their current numbers and data. */
  refresh(): void
  /** Calls back when `units` or `isEmpty` may have changed. */
  subscribe: (listener: () => void) => () => void
}

function entryOf(unit: Unit): Entry {
  const wasInScene = isInScene(unit.object)
  const member = wasInScene && !groupOwnerOf(unit) ? memberAt(unit.object, unit) : undefined
  return { unit, wasInScene, member, absent: 'absent' in unit }
}

/** The entries of one object as they are now, in their order; nothing for one that is gone. */
function refreshed(object: Object3D, entries: Entry[]): (Entry | undefined)[] {
  if (!isInScene(object)) return entries.map((entry) => (entry.wasInScene ? undefined : entry))
  const marks = asDrawn(entries.map(({ unit, member }): Marked => (member ? { object: member } : unit)))
  return resolveUnits(marks).map((unit, at) => {
    const entry = entries[at]
    if (entry.member && unit?.object !== object) return undefined
    if (unit) return entryOf(unit)
    return entry.unit.featureId === undefined ? undefined : { ...entry, absent: true }
  })
}

function groupByObject(entries: Iterable<Entry>): Map<Object3D, Entry[]> {
  const groups = new Map<Object3D, Entry[]>()
  for (const entry of entries) {
    const { object } = entry.unit
    if (!groups.get(object)?.push(entry)) groups.set(object, [entry])
  }
  return groups
}

export function createSelectionStore(): SelectionStore {
  const listeners = new Set<() => void>()
  const mayHaveChanged = createUnitWatch()
  let entries = new Map<string, Entry>()
  let byObject: Map<Object3D, Entry[]> | undefined
  let units: Unit[] = []

  function publish(): void {
    byObject = undefined
    const shown = [...entries.values()].flatMap((entry) => (entry.absent ? [] : entry.unit))
    units = keepIfSame(units, shown)
    listeners.forEach((listener) => listener())
  }

  const has = (key: string): boolean => entries.get(key)?.absent === false

  function include(unit: Unit): void {
    if (!has(unit.key)) entries.set(unit.key, entryOf(unit))
  }

  return {
    units: () => units,
    has,
    isEmpty: () => entries.size === 0,
    set(given) {
      entries = new Map()
      given.forEach(include)
      publish()
    },
    add(given) {
      given.forEach(include)
      publish()
    },
    remove(given) {
      for (const { key } of given) entries.delete(key)
      publish()
    },
    toggle(given) {
      for (const unit of new Map(given.map((one) => [one.key, one])).values()) {
        if (entries.has(unit.key)) entries.delete(unit.key)
        else include(unit)
      }
      publish()
    },
    refresh() {
      const isNewSet = !byObject
      const changes = new Map<Entry, Entry | undefined>()
      for (const [object, group] of (byObject ??= groupByObject(entries.values()))) {
        // The watch is asked in any case, so that it next compares with this moment.
        if (!object || (!mayHaveChanged(object) && !isNewSet)) continue
        refreshed(object, group).forEach((entry, at) => changes.set(group[at], entry))
      }
      if (changes.size === 0) return
      const kept = [...entries.values()].flatMap((entry) =>
        changes.has(entry) ? (changes.get(entry) ?? []) : entry,
      )
      entries = new Map(kept.map((entry) => [entry.unit.key, entry]))
      publish()
      byObject = groupByObject(kept)
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
