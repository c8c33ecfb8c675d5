import { AlwaysDepth } from 'three'
import type { BufferGeometry, GeometryGroup, Material, Matrix4, Object3D } from 'three'
import { isPoints, ownHook, type Drawn } from '../../scene/drawn.ts'
import { idColumnOf } from '../../scene/IdColumn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import type { ObjectKind, Survivors } from '../../scene/kinds/ObjectKind.ts'
import { UnitNamer, type IdAttribute } from '../../scene/UnitNamer.ts'

/** What an object is in a pick for. */
interface Role {
  groupOrder: number
  hitArea: boolean
  /** False for what is only there for its effect on the stencil or depth buffer. */
  pickable: boolean
  owner?: Object3D | null
}

/** One draw call of a pick: an object with one of its materials, as it stood when the pick was asked for. */
export interface Draw extends Readonly<Survivors>, Readonly<Role> {
  readonly object: Drawn
  readonly kind: ObjectKind
  readonly namer: UnitNamer
  readonly geometry: BufferGeometry
  readonly material: Material
  /** The ranges that use this material, when the object has several. */
  readonly groups?: GeometryGroup[]
  readonly matrixWorld: Matrix4
  /** How many _ordinals_ it has. An item's ordinal is its place in `items`, its id by `instanceIds`, or itself. */
  readonly count: number
  /** Set where the shader reads each instance's ordinal from this attribute, since their order may change. */
  readonly instanceIds?: IdAttribute
  /** Feature ids that go by vertex and split it into units. */
  readonly features?: IdAttribute
  /** Its place in the renderer's order of drawing. */
  readonly rank: number
}

function countOrdinals(object: Drawn, kind: ObjectKind, instanceIds: IdAttribute | undefined): number {
  if (!instanceIds)
    return ownHook(object, 'onBeforeRender') ? kind.itemCapacity(object) : kind.itemCount(object)
  const { attribute } = instanceIds
  const greatest = attribute.array ? idColumnOf(attribute, 0, attribute.count).greatestId : -1
  return Math.max(greatest + 1, kind.itemCapacity(object))
}

/** A draw for each of the object's materials that is in use. */
export function createDraws(
  object: Drawn,
  materials: Material | Material[],
  { items, faces }: Survivors,
  role: Role,
  kind = kindOf(object),
): Draw[] {
  const { geometry } = object
  const namer = new UnitNamer(object, kind)
  const instanceIds = items ? undefined : namer.instanceIds
  const shared = {
    ...role,
    object,
    kind,
    namer,
    geometry,
    items,
    instanceIds,
    matrixWorld: object.matrixWorld.clone(),
    count: items?.length ?? countOrdinals(object, kind, instanceIds),
    features: namer.hasVertexFeatures ? namer.features : undefined,
    rank: 0,
  }
  const draws: Draw[] = []
  const add = (material: Material | undefined, groups?: GeometryGroup[]): void => {
    if (!material || !(material.visible || role.hitArea)) return
    const kept = groups ? faces?.filter((face) => isInGroups(groups, face)) : faces
    if (shared.count === 0 || kept?.length === 0) return
    const pickable = role.pickable && (material.colorWrite || role.hitArea)
    draws.push({ ...shared, material, groups, pickable, faces: kept })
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

/** Whether it is drawn over what came before it, whatever the depth. */
export function ignoresDepth({ material: { depthTest, depthFunc } }: Draw): boolean {
  return !depthTest || depthFunc === AlwaysDepth
}

/** Points that are drawn whole are told apart by vertex; culled ones are items. */
export function goesByVertex({ object, items, kind }: Draw): boolean {
  return isPoints(object) && !items && !kind.isOneUnit
}
