// From the objects that draw something marked to draws, each of no more than it takes.
import { canGather } from '../../scene/attributes.ts'
import {
  hasInstances,
  isBatched,
  isLine,
  isPoints,
  isWireframe,
  listMaterials,
  ownHook,
} from '../../scene/drawn.ts'
import type { Drawn } from '../../scene/drawn.ts'
import { readId } from '../../scene/IdColumn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import type { Survivors } from '../../scene/kinds/ObjectKind.ts'
import { UnitNamer } from '../../scene/UnitNamer.ts'
import { currentIds } from '../../scene/units.ts'
import { drawnRange } from '../../spatial/Primitives.ts'
import { isOnCpu } from '../../spatial/Vertices.ts'
import { pickOption } from '../../units/pickOptions.ts'
import type { Marked, UnitIds } from '../../units/unit.ts'
import { createDraws, type Draw } from '../candidates/Draw.ts'
import type { MarkedDraw } from '../PickBackend.ts'
import { IdMarks } from '../samples/IdMarks.ts'
import { Numbering } from '../samples/Numbering.ts'
import { getFace } from '../shape/getFace.ts'
import type { MarkedUnit } from './HighlightOptions.ts'
import type { Wanted } from './findWanted.ts'
import { markIds } from './markIds.ts'

/** Some of an object to draw. */
interface Portion {
  survivors: Survivors | undefined
  /** Set where only these units of it are marked. */
  only?: UnitIds[]
}

const hasNoIds = (ids: UnitIds): boolean => Object.keys(ids).length === 0

function idsNow(namer: UnitNamer, unit: Marked): UnitIds | undefined {
  const { instanceId, featureId } = unit
  // An instance that its owner has culled for now may be back in the next frame, and the shader goes by its id.
  if (namer.instanceIds && instanceId !== undefined && instanceId >= 0 && !namer.isNamedByFeature)
    return namer.hasVertexFeatures ? { instanceId, featureId } : { instanceId }
  // An object with no features has no such unit. That is not all of it.
  const isOnlyFeature = (instanceId ?? unit.batchId ?? unit.index) === undefined
  return isOnlyFeature && featureId !== undefined && !namer.features ? undefined : currentIds(namer, unit)
}

/** The instances, members or points that the ids name, if each names one and they can be drawn by themselves. */
function itemsOf(object: Drawn, namer: UnitNamer, wanted: UnitIds[]): Uint32Array | undefined {
  // Items that a hook or a library may reorder are drawn whole, and told apart by their ids.
  const keepsOrder = !ownHook(object, 'onBeforeRender') && !namer.instanceIds
  const isOddCloud = isPoints(object) && (hasInstances(object.geometry) || Array.isArray(object.material))
  if (!isBatched(object) && (!keepsOrder || isOddCloud || !canGather(object))) return undefined
  const items = wanted.map(({ instanceId, batchId, index }) =>
    isPoints(object) ? index : (instanceId ?? batchId),
  )
  return items.every((item) => item !== undefined) ? Uint32Array.from(new Set(items)).sort() : undefined
}

/** Whether some of its triangles can be drawn by themselves. */
function canListFaces(object: Drawn): boolean {
  const { geometry, material } = object
  const isFilled = !isLine(object) && !isPoints(object) && !listMaterials(material).some(isWireframe)
  return isFilled && (!geometry.index || isOnCpu(geometry.index)) && drawnRange(geometry)[0] % 3 === 0
}

/** The triangles of the features that the ids name, if each names one. */
function facesOfFeatures(object: Drawn, namer: UnitNamer, wanted: UnitIds[]): Uint32Array | undefined {
  const { geometry } = object
  const attribute = namer.hasVertexFeatures ? namer.features?.attribute : undefined
  const features = new Set(wanted.map(({ featureId }) => featureId))
  if (features.has(undefined) || !isOnCpu(attribute) || isBatched(object) || !canListFaces(object))
    return undefined
  const [start, end] = drawnRange(geometry)
  const faces: number[] = []
  for (let element = start; element + 2 < end; element += 3) {
    if (features.has(readId(attribute, geometry.index?.getX(element) ?? element))) faces.push(element / 3)
  }
  return Uint32Array.from(faces)
}

function portionOfUnits(object: Drawn, namer: UnitNamer, wanted: UnitIds[]): Portion {
  const kind = kindOf(object)
  if (wanted.length === 0) return { survivors: undefined }
  if (wanted.some(hasNoIds)) return { survivors: kind.whole(object) }
  const items = itemsOf(object, namer, wanted)
  if (items) {
    const splitsItems = namer.hasVertexFeatures && wanted.some(({ featureId }) => featureId !== undefined)
    return { survivors: { items }, only: splitsItems ? wanted : undefined }
  }
  const faces = facesOfFeatures(object, namer, wanted)
  if (faces) return { survivors: { faces }, only: kind.idField ? wanted : undefined }
  return { survivors: kind.whole(object), only: wanted }
}

/** A portion for each item that has marked faces, and one for all other units. */
function portionsOf(object: Drawn, units: 'all' | MarkedUnit[]): Portion[] {
  const kind = kindOf(object)
  if (units === 'all' || kind.isOneUnit) return [{ survivors: kind.whole(object) }]
  const namer = new UnitNamer(object, kind)
  const wholeUnits: UnitIds[] = []
  const facesByItem = new Map<number | undefined, Set<number>>()
  for (const unit of units) {
    const ids = idsNow(namer, unit)
    if (!ids) continue
    const { faceIndex } = unit
    const item = ids.instanceId ?? ids.batchId
    const hasFace = typeof faceIndex === 'number' && canListFaces(object)
    if (hasFace && facesByItem.get(item)?.has(faceIndex)) continue
    const face = hasFace ? getFace({ object, faceIndex, ...ids }) : null
    if (!face) wholeUnits.push(ids)
    else {
      const faces = facesByItem.get(item) ?? new Set()
      for (const triangle of face.triangles) faces.add(triangle)
      facesByItem.set(item, faces)
    }
  }
  const ofFaces = Array.from(facesByItem, ([item, faces]): Portion => {
    const ids = kind.idField && item !== undefined ? { [kind.idField]: item } : {}
    const { survivors, only } = portionOfUnits(object, namer, [ids])
    return { survivors: survivors && { ...survivors, faces: Uint32Array.from(faces) }, only }
  })
  return [portionOfUnits(object, namer, wholeUnits), ...ofFaces]
}

function drawsOf(object: Drawn, { survivors, only }: Portion): Draw[] {
  if (!survivors) return []
  const role = { groupOrder: 0, hitArea: pickOption(object, 'hitArea') ?? false, pickable: true }
  const greatestId = only?.reduce((greatest, { instanceId = 0 }) => Math.max(greatest, instanceId), 0) ?? 0
  return createDraws(object, object.material, survivors, role)
    .filter(({ pickable }) => pickable)
    .map((draw) => ({
      ...draw,
      matrixWorld: object.matrixWorld,
      features: only && draw.features,
      count: draw.instanceIds ? Math.max(draw.count, greatestId + 1) : draw.count,
    }))
}

export function markDraws(drawers: Wanted['drawers']): { draws: MarkedDraw[]; marks: IdMarks } {
  const draws: MarkedDraw[] = []
  const partial = new Map<Draw, UnitIds[]>()
  for (const [object, units] of drawers) {
    for (const portion of portionsOf(object, units)) {
      for (const draw of drawsOf(object, portion)) {
        if (portion.only) partial.set(draw, portion.only)
        else draws.push({ draw, first: 0, perItem: 1, isWhole: true })
      }
    }
  }
  const numbering = new Numbering([...partial.keys()], true)
  const marks = new IdMarks(numbering.end)
  for (const range of numbering.ranges) {
    markIds(marks, range, partial.get(range.draw) ?? [])
    draws.push({ ...range, isWhole: false })
  }
  return { draws, marks }
}
