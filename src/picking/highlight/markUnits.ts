// From a list of units to the draws and ids that mark them.
import type { Object3D } from 'three'
import { canGather } from '../../scene/attributes.ts'
import {
  hasInstances,
  isBatched,
  isDrawn,
  isLine,
  isPoints,
  isWireframe,
  listMaterials,
  ownHook,
  type Drawn,
} from '../../scene/drawn.ts'
import { readId } from '../../scene/IdColumn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import type { Survivors } from '../../scene/kinds/ObjectKind.ts'
import { UnitNamer } from '../../scene/UnitNamer.ts'
import { currentIds, groupOwnerOf } from '../../scene/units.ts'
import { drawnRange } from '../../spatial/Primitives.ts'
import { pickOption } from '../../units/pickOptions.ts'
import type { Marked, UnitIds } from '../../units/unit.ts'
import { createDraws, goesByVertex, type Draw } from '../candidates/Draw.ts'
import { IdMarks, MARKED, type IdMark } from '../samples/IdMarks.ts'
import { idIn, Numbering, type IdRange } from '../samples/Numbering.ts'
import { idsOf } from '../samples/Piece.ts'

const ALL_OF_IT: UnitIds = {}

/** The objects that draw `object`: itself, and those beneath it that stand for it. */
function drawersOf(object: Object3D): Drawn[] {
  const drawers: Drawn[] = []
  object.traverse((node) => {
    if (isDrawn(node) && (node === object || kindOf(node).standsFor?.(node) === object)) drawers.push(node)
  })
  return drawers
}

/** The objects that draw the units, each with the ids wanted of it. */
function byDrawer(units: readonly Marked[]): Map<Drawn, UnitIds[]> {
  const wanted = new Map<Drawn, UnitIds[]>()
  const known = new Map<Object3D, { namer: UnitNamer; drawers: Drawn[] }>()
  const add = (object: Object3D, ids: UnitIds): void => {
    if (isDrawn(object) && !wanted.get(object)?.push(ids)) wanted.set(object, [ids])
  }
  for (const unit of units) {
    const { object } = unit
    const { namer, drawers } = known.get(object) ?? {
      namer: new UnitNamer(object),
      drawers: drawersOf(object),
    }
    known.set(object, { namer, drawers })
    const owner = groupOwnerOf(unit)
    // A group stands for all within it. What stands on a mesh or a terrain is no part of that.
    if ((owner && owner !== object) || drawers.length === 0)
      (owner ?? object).traverse((node) => add(node, ALL_OF_IT))
    else {
      const ids = owner ? ALL_OF_IT : currentIds(namer, unit)
      if (ids) for (const drawer of drawers) add(drawer, ids)
    }
  }
  return wanted
}

/** The instances, members or points that the ids name, if each names one. */
function markedItems(object: Drawn, wanted: UnitIds[]): Uint32Array | undefined {
  const namer = new UnitNamer(object)
  const items = wanted.map(({ instanceId, batchId, index }) => {
    const id = instanceId ?? batchId
    if (isPoints(object)) return index
    return id === undefined ? undefined : namer.itemWithId(id)
  })
  return items.every((item) => item !== undefined) ? Uint32Array.from(new Set(items)).sort() : undefined
}

/** The triangles of the features that the ids name, if each names one. */
function markedFaces(object: Drawn, wanted: UnitIds[]): Uint32Array | undefined {
  const { geometry, material } = object
  const namer = new UnitNamer(object)
  const attribute = namer.hasVertexFeatures ? namer.features?.attribute : undefined
  const features = new Set(wanted.map(({ featureId }) => featureId))
  const [start, end] = drawnRange(geometry)
  const isFilled = !isLine(object) && !isBatched(object) && !listMaterials(material).some(isWireframe)
  if (features.has(undefined) || !isFilled || !attribute?.array || start % 3 !== 0) return undefined
  const faces: number[] = []
  for (let element = start; element + 2 < end; element += 3) {
    if (features.has(readId(attribute, geometry.index?.getX(element) ?? element))) faces.push(element / 3)
  }
  return Uint32Array.from(faces)
}

/** No more of the object than has to be drawn to mark these ids. */
function survivorsOf(object: Drawn, wanted: UnitIds[]): Survivors | undefined {
  const kind = kindOf(object)
  const whole = kind.whole(object)
  const items = kind.isOneUnit ? undefined : markedItems(object, wanted)
  if (items && isBatched(object)) return { items }
  // Items that a hook or a library may reorder are drawn whole, and told apart by their ids.
  const keepsOrder = !ownHook(object, 'onBeforeRender') && !new UnitNamer(object, kind).instanceIds
  const isInstancedCloud = isPoints(object) && hasInstances(object.geometry)
  if (items) return keepsOrder && canGather(object) && !isInstancedCloud ? { items } : whole
  const faces = markedFaces(object, wanted)
  return faces ? { faces } : whole
}

/** The ordinals of the draw that one unit's ids name. */
function ordinalsOf(draw: Draw, ids: UnitIds, places: Map<number, number> | undefined): number[] {
  const isGatheredPoint = isPoints(draw.object) && draw.items
  const id = isGatheredPoint ? ids.index : (ids.instanceId ?? ids.batchId)
  if (id === undefined) return Array.from({ length: draw.count }, (_, ordinal) => ordinal)
  const ordinal = places ? places.get(id) : id
  return ordinal !== undefined && ordinal < draw.count ? [ordinal] : []
}

function markRange(marks: IdMarks, range: IdRange, wanted: UnitIds[]): void {
  const { draw, perItem } = range
  const { namer, items } = draw
  const places = items && new Map(Array.from(items, (item, ordinal) => [item, ordinal]))
  const featuresByOrdinal = new Map<number, Map<number, IdMark>>()
  for (const ids of wanted) {
    const { index, featureId } = ids
    const isSharedFeature = featureId !== undefined && !draw.features && !!namer.features
    for (const ordinal of ordinalsOf(draw, ids, places)) {
      if (goesByVertex(draw) && index !== undefined) marks.set(idIn(range, ordinal, index), MARKED)
      else if (draw.features && featureId !== undefined)
        featuresByOrdinal.set(ordinal, (featuresByOrdinal.get(ordinal) ?? new Map()).set(featureId, MARKED))
      else {
        for (let vertex = 0; vertex < perItem; vertex++) {
          const isOther = isSharedFeature && idsOf({ draw, ordinal, vertex }).featureId !== featureId
          if (!isOther) marks.set(idIn(range, ordinal, vertex), MARKED)
        }
      }
    }
  }
  for (const [ordinal, features] of featuresByOrdinal) marks.setFeatures(range, ordinal, features)
}

/** The draws follow their objects' world matrices. */
export function markUnits(units: readonly Marked[]): { numbering: Numbering; marks: IdMarks } {
  const wanted = byDrawer(units)
  const draws = [...wanted].flatMap(([object, ids]): Draw[] => {
    const survivors = survivorsOf(object, ids)
    const role = { groupOrder: 0, hitArea: pickOption(object, 'hitArea') ?? false, pickable: true }
    const own = survivors ? createDraws(object, object.material, survivors, role) : []
    return own
      .filter(({ pickable }) => pickable)
      .map((draw) => ({ ...draw, matrixWorld: object.matrixWorld }))
  })
  const numbering = new Numbering(draws, true)
  const marks = new IdMarks(numbering.end)
  for (const range of numbering.ranges) markRange(marks, range, wanted.get(range.draw.object) ?? [])
  return { numbering, marks }
}
