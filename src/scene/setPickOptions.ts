import type { Object3D } from 'three'
import { check } from '../units/PickError.ts'
import { ownPickOptions, storePickOptions, type ObjectPickOptions } from '../units/pickOptions.ts'
import { markMoved, rigidModels } from './rigid/models.ts'
import { RigidModel } from './rigid/RigidModel.ts'

/** Models are made here, so that an app that sets no options ships none of their code. */
function setRigid(root: Object3D, isRigid: boolean): void {
  rigidModels.get(root)?.release()
  // A LOD chooses among its children for each camera, so they are always walked.
  if (isRigid && !('isLOD' in root)) rigidModels.set(root, new RigidModel(root))
  else rigidModels.delete(root)
}

/**
 * Sets how `object` and its descendants are picked. Options left out keep their value, and one given as
 * `undefined` is inherited again.
 */
export function setPickOptions<T>(object: Object3D, options: ObjectPickOptions<T>): void {
  check('object', object, object?.isObject3D, 'an Object3D')
  check('options', options, typeof options === 'object' && options !== null, 'an object')
  const { boundsPadding, rigid } = options
  const isPadding = boundsPadding === undefined || (typeof boundsPadding === 'number' && boundsPadding >= 0)
  check('boundsPadding', boundsPadding, isPadding, 'a number from 0 up')
  check('rigid', rigid, rigid === undefined || typeof rigid === 'boolean', 'true or false')
  for (const name of ['instanceIdAttribute', 'featureIdAttribute'] as const) {
    const value = options[name]
    check(name, value, value === undefined || typeof value === 'string', 'the name of an attribute')
  }
  const before = ownPickOptions(object)
  storePickOptions(object, options)
  const after = ownPickOptions(object)
  if (after?.rigid !== before?.rigid) setRigid(object, after?.rigid ?? false)
  // The models around it have these two built into their boxes.
  if (after?.rigid !== before?.rigid || after?.boundsPadding !== before?.boundsPadding) markMoved(object)
}
