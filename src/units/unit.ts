import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute, Object3D } from 'three'
import { pickOption } from './pickOptions.ts'

/** What tells the units of one object apart. */
export interface UnitIds {
  /** The instance of an InstancedMesh or an instanced geometry. */
  instanceId?: number
  /** The member of a BatchedMesh. */
  batchId?: number
  /** The point of a Points. */
  index?: number
  /** The value of the vertex attribute `featureId` or `_feature_id_0`. */
  featureId?: number
}

/** One thing that can be named: an object, or one instance, member, point or feature of it. */
export interface Unit<T = unknown> extends UnitIds {
  object: Object3D
  /** What `groupBy` returned for the object, else the object itself. */
  owner: Object3D
  /** Equal for the same unit, from one pick to the next. Under `groupBy`, equal for the same owner. */
  key: string
  /** The nearest `data` given to `setPickOptions` or `<Pickable>`. */
  data: T
}

export function featureAttribute(
  geometry: BufferGeometry,
): BufferAttribute | InterleavedBufferAttribute | undefined {
  return geometry.attributes.featureId ?? geometry.attributes['_feature_id_0']
}

/** Keys use `id`, not `uuid`: loading one JSON scene twice repeats its uuids. */
export function unitKey(object: Object3D, { instanceId, batchId, index, featureId }: UnitIds): string {
  let key = String(object.id)
  if (instanceId !== undefined) key += `:i${instanceId}`
  if (batchId !== undefined) key += `:b${batchId}`
  if (index !== undefined) key += `:p${index}`
  if (featureId !== undefined) key += `:f${featureId}`
  return key
}

/** `ids` holds only the ids that apply. With an `owner`, the unit stands for all that share it. */
export function createUnit<T>(object: Object3D, ids: UnitIds, owner?: Object3D | null): Unit<T> {
  const key = owner ? unitKey(owner, {}) : unitKey(object, ids)
  const unit: Unit<undefined> = { object, ...ids, owner: owner ?? object, key, data: undefined }
  const data = pickOption(object, 'data')
  return Object.assign(unit, { data: (typeof data === 'function' ? data(unit) : data) as T }) as Unit<T>
}
