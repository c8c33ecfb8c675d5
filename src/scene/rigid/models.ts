import type { Object3D } from 'three'
import { check } from '../../units/PickError.ts'
import type { RigidModel } from './RigidModel.ts'

/** By the object that `rigid` was set on. */
export const rigidModels = /* @__PURE__ */ new WeakMap<Object3D, RigidModel>()

/**
 * Call it after moving or reshaping `object` within a `rigid` model. It covers the object's descendants too, and
 * does nothing outside such a model.
 */
export function markMoved(object: Object3D): void {
  check('object', object, object?.isObject3D, 'an Object3D')
  for (let node: Object3D | null = object; node; node = node.parent) rigidModels.get(node)?.markMoved(object)
}
