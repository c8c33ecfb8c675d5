import type { Object3D } from 'three'
import { check } from './PickError.ts'

type MoveListener = (moved: Object3D) => void

const listeners = new WeakMap<Object3D, MoveListener>()

/** Tells `listener` of each `markMoved` at or beneath `root`. A root has one listener, and `undefined` removes it. */
export function listenForMoves(root: Object3D, listener: MoveListener | undefined): void {
  if (listener) listeners.set(root, listener)
  else listeners.delete(root)
}

/**
 * Call it after moving or reshaping `object` within a `rigid` model. It covers the object's descendants too, and
 * does nothing outside such a model.
 */
export function markMoved(object: Object3D): void {
  check('object', object, object?.isObject3D, 'an Object3D')
  for (let node: Object3D | null = object; node; node = node.parent) listeners.get(node)?.(object)
}
