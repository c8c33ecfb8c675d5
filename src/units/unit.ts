import type { Object3D } from 'three'

/** What tells the units of one object apart. */
export interface UnitIds {
  /** The instance of an InstancedMesh or an instanced geometry. */
  instanceId?: number
  /** The member of a BatchedMesh. */
  batchId?: number
  /** The point of a Points. */
  index?: number
  /** The value of the attribute that `featureIdAttribute` names, or else of `featureId`, `_feature_id_0` or `_batchid`. */
  featureId?: number
}

/** One thing that can be named: an object, or one instance, member, point or feature of it. */
export interface Unit<T = unknown> extends UnitIds {
  object: Object3D
  /** What `groupBy` returned for the object, else the object itself. */
  owner: Object3D
  /**
   * Equal for the same unit, from one pick to the next. A point or an instance with a `featureId` of its own
   * keeps its key when rows move. Under `groupBy`, equal for the same owner.
   */
  key: string
  /** The nearest `data` given to `setPickOptions` or `<Pickable>`. */
  data: T
}

/** Names a unit or a whole object. A hit or a unit will do, and so will `{ object }` or `{ object, index }`. */
export type Marked = Pick<Unit, 'object'> & Partial<Unit>

/** Keys use `id`, not `uuid`: loading one JSON scene twice repeats its uuids. */
export function unitKey(object: Object3D, { instanceId, batchId, index, featureId }: UnitIds): string {
  let key = String(object.id)
  if (instanceId !== undefined) key += `:i${instanceId}`
  if (batchId !== undefined) key += `:b${batchId}`
  if (index !== undefined) key += `:p${index}`
  if (featureId !== undefined) key += `:f${featureId}`
  return key
}
