// From a list of units to the draws and ids that mark them.
import type { Object3D } from 'three'
import { drawnRange } from '../../spatial/Primitives.ts'
import { partOf } from '../../units/part.ts'
import { pickOption } from '../../units/pickOptions.ts'
import { featureAttribute, unitKey, type Unit, type UnitIds } from '../../units/unit.ts'
import { wholeOf } from '../Culler.ts'
import { createDraws, goesByVertex, type Draw, type Survivors } from '../draw.ts'
import { Marks } from '../gpu/Marks.ts'
import {
  canGather,
  hasInstances,
  instanceCountOf,
  isBatched,
  isDrawn,
  isLine,
  isPoints,
  isWireframe,
  type Drawn,
} from '../kinds.ts'
import { Numbering } from '../slots.ts'

/** A hit or a unit will do, and so will just `{ object }`. */
export type Marked = Pick<Unit, 'object'> & Partial<Unit>

const WHOLE: UnitIds = {}

const itemOf = (object: Drawn, { instanceId, batchId, index }: UnitIds): number | undefined =>
  isPoints(object) && !hasInstances(object.geometry) ? index : (instanceId ?? batchId)

/** The objects that draw the units, each with the ids wanted of it. */
function byObject(units: readonly Marked[]): Map<Drawn, UnitIds[]> {
  const wanted = new Map<Drawn, UnitIds[]>()
  const add = (object: Object3D, ids: UnitIds): void => {
    if (isDrawn(object) && !wanted.get(object)?.push(ids)) wanted.set(object, [ids])
  }
  for (const unit of units) {
    const { object, owner = object, key } = unit
    if (owner === object && isDrawn(object)) {
      add(object, key === unitKey(owner, {}) ? WHOLE : unit)
      continue
    }
    const parts: Object3D[] = []
    const all: Object3D[] = [object]
    owner.traverse((node) => (partOf(node)?.whole === object && owner === object ? parts : all).push(node))
    // What stands on a terrain is no part of it.
    for (const node of parts.length > 0 ? parts : all) add(node, WHOLE)
  }
  return wanted
}

function survivorsOf(object: Drawn, wanted: UnitIds[]): Survivors | undefined {
  const whole = wholeOf(object)
  const { geometry, material } = object
  const items = new Set(wanted.map((ids) => itemOf(object, ids)))
  if (!items.has(undefined)) {
    if (isBatched(object)) return whole?.items && { items: whole.items.filter((id) => items.has(id)) }
    const count = instanceCountOf(object) ?? geometry.attributes.position?.count ?? 0
    if (!canGather(object) || (isPoints(object) && hasInstances(geometry))) return whole
    return {
      items: Uint32Array.from(items as Set<number>)
        .filter((item) => item < count)
        .sort(),
    }
  }
  const features = new Set(wanted.map(({ featureId }) => featureId))
  const attribute = featureAttribute(geometry)
  const [start, end] = drawnRange(geometry)
  const isPlain =
    !isLine(object) && !isPoints(object) && !isBatched(object) && ![material].flat().some(isWireframe)
  if (features.has(undefined) || !isPlain || !attribute?.array || start % 3 !== 0) return whole
  const faces: number[] = []
  for (let element = start; element + 2 < end; element += 3) {
    if (features.has(attribute.getX(geometry.index?.getX(element) ?? element))) faces.push(element / 3)
  }
  return { faces: Uint32Array.from(faces) }
}

export function markUnits(units: readonly Marked[]): { numbering: Numbering; marks: Marks } {
  const wanted = byObject(units)
  const draws = [...wanted].flatMap(([object, ids]): Draw[] => {
    const survivors = survivorsOf(object, ids)
    const standing = { groupOrder: 0, hitArea: pickOption(object, 'hitArea') ?? false, pickable: true }
    const own = survivors ? createDraws(object, object.material, survivors, standing, partOf(object)) : []
    return own
      .filter(({ pickable }) => pickable)
      .map((draw) => ({ ...draw, matrixWorld: object.matrixWorld }))
  })
  const numbering = new Numbering(draws, true)
  const marks = new Marks(numbering.end)
  for (const range of numbering.ranges) {
    const { draw, first, perItem } = range
    const ordinals = draw.items && new Map(Array.from(draw.items, (item, ordinal) => [item, ordinal]))
    const features = new Map<number, Set<number | undefined>>()
    for (const ids of wanted.get(draw.object) ?? []) {
      const item = goesByVertex(draw) ? ids.instanceId : itemOf(draw.object, ids)
      const ordinal = item === undefined ? 0 : ordinals ? ordinals.get(item) : item
      if (ordinal === undefined || ordinal >= draw.count) continue
      const from = first + ordinal * perItem
      if (goesByVertex(draw) && ids.index !== undefined) marks.add(from + (ids.index % perItem))
      else if (draw.features && ids.featureId !== undefined) {
        if (!features.get(ordinal)?.add(ids.featureId)) features.set(ordinal, new Set([ids.featureId]))
      } else
        for (let id = from; id < from + perItem * (item === undefined ? draw.count : 1); id++) marks.add(id)
    }
    for (const [ordinal, ids] of features) marks.addFeatures(range, ordinal, ids)
  }
  return { numbering, marks }
}
