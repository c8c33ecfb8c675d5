// Units from what is known of them: a three.js Intersection, or a unit of an earlier moment.
import type { Intersection, Mesh, Object3D } from 'three'
import { drawnRange } from '../spatial/Primitives.ts'
import { unitKey, type Marked, type Unit, type UnitIds } from '../units/unit.ts'
import { isLine, isPoints } from './drawn.ts'
import { UnitNamer } from './UnitNamer.ts'

function firstVertex({ object, face, index }: Intersection): number | undefined {
  if (face || index === undefined) return face?.a
  // A line's `index` counts elements, and a point's is the vertex itself.
  return isLine(object) ? (object.geometry.index?.getX(index) ?? index) : index
}

/** The unit that a `raycast` method found. Such a method gives an instance's place as its `instanceId`. */
export function unitOfIntersection<T>(hit: Intersection, owner?: Object3D | null): Unit<T> {
  const namer = new UnitNamer(hit.object)
  const { instanceId, batchId } = hit
  const vertex = firstVertex(hit)
  const id = namer.idOfItem(instanceId ?? batchId ?? 0)
  const { index, featureId } = namer.idsAt(id, vertex ?? 0)
  const ids: UnitIds = {}
  if (instanceId !== undefined) ids.instanceId = id
  if (batchId !== undefined) ids.batchId = batchId
  if (index !== undefined && vertex !== undefined) ids.index = index
  const knowsFeature = vertex !== undefined || (instanceId !== undefined && !namer.hasVertexFeatures)
  if (featureId !== undefined && knowsFeature) ids.featureId = featureId
  return namer.unitOf(ids, owner)
}

function isDrawnPoint({ geometry }: Mesh, index: number): boolean {
  const [start, end] = geometry.index ? [0, geometry.attributes.position?.count ?? 0] : drawnRange(geometry)
  return index >= start && index < end
}

/** The ids that a marked unit has now; undefined once it is gone. No ids at all mean the whole object. */
export function currentIds(namer: UnitNamer, marked: Marked): UnitIds | undefined {
  const { object, instanceId, batchId, featureId } = marked
  if (featureId !== undefined && namer.isNamedByFeature) return namer.idsOfFeature(featureId)
  const id = instanceId ?? batchId
  const index = isPoints(object) ? marked.index : undefined
  if (id !== undefined && namer.itemWithId(id) === undefined) return undefined
  if (index !== undefined && !isDrawnPoint(object as Mesh, index)) return undefined
  if (index !== undefined || (id !== undefined && !namer.hasVertexFeatures && !isPoints(object)))
    return namer.idsAt(id ?? 0, index ?? 0)
  const given = Object.entries({ instanceId, batchId, featureId })
  return Object.fromEntries(given.filter(([, value]) => value !== undefined))
}

/** The owner that a unit stands for, if `groupBy` gave it one. That may be the object itself. */
export function groupOwnerOf({ object, owner = object, key }: Marked): Object3D | undefined {
  return owner !== object || key === unitKey(owner, {}) ? owner : undefined
}

/**
 * Each unit as it is now, with its current ids, key and data; undefined for one that its object no longer has.
 * Whether the object is still in a scene is for the caller to ask.
 */
export function resolveUnits<T>(marks: readonly Marked[]): (Unit<T> | undefined)[] {
  const namers = new Map<Object3D, UnitNamer>()
  return marks.map((marked) => {
    const namer = namers.get(marked.object) ?? new UnitNamer(marked.object)
    namers.set(marked.object, namer)
    const owner = groupOwnerOf(marked)
    const ids = currentIds(namer, marked) ?? (owner && {})
    return ids && namer.unitOf<T>(ids, owner)
  })
}
