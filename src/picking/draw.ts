import { AlwaysDepth, Vector3 } from 'three'
import type { BufferGeometry, GeometryGroup, Material, Matrix4, Object3D, Sphere } from 'three'
import type { Attribute } from '../spatial/Vertices.ts'
import type { Part } from '../units/part.ts'
import { createUnit, featureAttribute, unitKey, type Unit, type UnitIds } from '../units/unit.ts'
import {
  hasInstances,
  instanceCountOf,
  instancesPerValue,
  isAssembled,
  isBatched,
  isInstanced,
  isPoints,
  type Drawn,
} from './kinds.ts'
import type { View } from './View.ts'

/** What is left of an object after culling. Where a list is missing, all is drawn. */
export interface Survivors {
  /** Instances, members of a BatchedMesh, or points. */
  items?: Uint32Array
  faces?: Uint32Array
}

/** How the walk of the scene came to an object. */
export interface Standing {
  groupOrder: number
  hitArea: boolean
  /** False for what is only there for its effect on the stencil or depth buffer. */
  pickable: boolean
  owner?: Object3D | null
}

/** One draw call of a pick: an object with one of its materials, as it stood when the pick was asked for. */
export interface Draw extends Survivors, Standing {
  object: Drawn
  geometry: BufferGeometry
  material: Material
  /** The ranges that use this material, when the object has several. */
  groups?: GeometryGroup[]
  matrixWorld: Matrix4
  part?: Part
  /** Whether its items are units. Those of a fat line, a text or a part are not. */
  itemized: boolean
  /** How many items it draws; 1 if it has none. An item's place among them is its ordinal. */
  count: number
  /** Feature ids that go by vertex and split it into units. */
  features?: Attribute
  /** Its place in the renderer's order of drawing. */
  rank: number
  /** Drawn over what came before it, whatever the depth. */
  onTop: boolean
  /** Where it draws the triangles of several others in one call: those others. */
  merged?: Draw[]
}

/** One item, or one feature of it, as the GPU names it. */
export interface Piece {
  draw: Draw
  ordinal: number
  /** A vertex of the primitive that was seen. */
  vertex: number
}

/** A draw for each of the object's materials that is in use. */
export function createDraws(
  object: Drawn,
  materials: Material | Material[],
  { items, faces }: Survivors,
  standing: Standing,
  part?: Part,
): Draw[] {
  const { geometry } = object
  const features = featureAttribute(geometry)
  const itemized = !part && !isAssembled(geometry)
  const shared = {
    ...standing,
    object,
    geometry,
    part,
    items,
    itemized,
    matrixWorld: object.matrixWorld.clone(),
    count: items?.length ?? instanceCountOf(object) ?? 1,
    features:
      itemized && !isPoints(object) && features && !instancesPerValue(features) ? features : undefined,
    rank: 0,
  }
  const draws: Draw[] = []
  const add = (material: Material | undefined, groups?: GeometryGroup[]): void => {
    if (!material || !(material.visible || standing.hitArea)) return
    const kept = groups ? faces?.filter((face) => isInGroups(groups, face)) : faces
    if (shared.count === 0 || kept?.length === 0) return
    const pickable = standing.pickable && (material.colorWrite || standing.hitArea)
    draws.push({ ...shared, material, groups, pickable, faces: kept, onTop: ignoresDepth(material) })
  }
  if (!Array.isArray(materials)) add(materials)
  else for (const [at, groups] of byMaterial(geometry.groups)) add(materials[at], groups)
  return draws
}

function byMaterial(groups: GeometryGroup[]): Map<number, GeometryGroup[]> {
  const lists = new Map<number, GeometryGroup[]>()
  for (const group of groups) {
    const at = group.materialIndex ?? 0
    if (!lists.get(at)?.push(group)) lists.set(at, [group])
  }
  return lists
}

/** Goes by the face's last corner, since a group that ends in mid-triangle does not draw it. */
export function isInGroups(groups: GeometryGroup[], face: number): boolean {
  const last = face * 3 + 2
  return groups.some(({ start, count }) => last >= start && last < start + count)
}

function ignoresDepth({ depthTest, depthFunc }: Material): boolean {
  return !depthTest || depthFunc === AlwaysDepth
}

/** Opaque, then transmissive, then transparent. */
function listOf({ material }: Draw): number {
  if (((material as { transmission?: number }).transmission ?? 0) > 0) return 1
  return material.transparent ? 2 : 0
}

/** Whether it can hide what was drawn before it. */
export function isOpaque(draw: Draw): boolean {
  return listOf(draw) === 0 && !draw.hitArea
}

/** Puts the draws in the order of three's render lists, on which stencils, ties and overlays depend. */
export function rankDraws(draws: Draw[], view: View, sortObjects: boolean): Draw[] {
  const depths = new Map(
    draws.map((draw) => {
      const centre = new Vector3().copy(cachedSphere(draw.object)?.center ?? { x: 0, y: 0, z: 0 })
      return [draw, view.depthOf(centre.applyMatrix4(draw.matrixWorld))]
    }),
  )
  const materialId = ({ material }: Draw): number => (material as Material & { id: number }).id
  const within = (a: Draw, b: Draw): number => {
    const nearer = depths.get(a)! - depths.get(b)!
    return listOf(a) === 0 ? materialId(a) - materialId(b) || nearer : -nearer
  }
  draws.sort(
    (a, b) =>
      listOf(a) - listOf(b) ||
      (sortObjects ? askedOrder(a, b) || within(a, b) || a.object.id - b.object.id : 0),
  )
  draws.forEach((draw, rank) => (draw.rank = rank))
  return draws
}

/** Compares by `renderOrder` alone. */
export function askedOrder(a: Draw, b: Draw): number {
  return a.groupOrder - b.groupOrder || a.object.renderOrder - b.object.renderOrder || 0
}

/** The sphere by which three culls and sorts the object, once it has made one. */
export function cachedSphere(object: Drawn): Sphere | null {
  const { boundingSphere } = object as { boundingSphere?: Sphere | null }
  return boundingSphere === undefined ? object.geometry.boundingSphere : boundingSphere
}

/** Points that are drawn whole are told apart by vertex; culled ones are items. */
export function goesByVertex({ object, items }: Draw): boolean {
  return isPoints(object) && !items
}

export function idsOf({ draw, ordinal, vertex }: Piece): UnitIds {
  const { object, geometry, items, itemized } = draw
  const ids: UnitIds = {}
  if (!itemized) return ids
  const item = items ? items[ordinal] : ordinal
  if (isBatched(object)) ids.batchId = item
  else if (isInstanced(object) || hasInstances(geometry)) ids.instanceId = item
  if (isPoints(object)) ids.index = goesByVertex(draw) ? vertex : item
  const features = featureAttribute(geometry)
  if (features?.array) {
    const shared = instancesPerValue(features)
    ids.featureId = features.getX(shared ? Math.floor(item / shared) : (ids.index ?? vertex))
  }
  return ids
}

export function unitObject({ part, object }: Draw): Object3D {
  return part?.whole ?? object
}

/** The `key` that the piece's unit will have, without calling the user's `data`. */
export function keyOf(piece: Piece): string {
  const { draw } = piece
  return draw.owner ? unitKey(draw.owner, {}) : unitKey(unitObject(draw), idsOf(piece))
}

export function unitOf<T>(piece: Piece): Unit<T> {
  return createUnit(unitObject(piece.draw), idsOf(piece), piece.draw.owner)
}
