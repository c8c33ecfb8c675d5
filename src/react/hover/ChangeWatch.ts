import { trackSceneChanges } from '../../picking/hover/trackSceneChanges.ts'
import type { PickRequest } from '../../picking/Picker.ts'
import { defaultsOf } from '../../picking/request/toolRequest.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'

/** Whether a pick on a target could answer otherwise than when the watch was last asked about that target. */
export type ChangeWatch = (target: PointerTarget, request: PickRequest | undefined) => boolean

/** With no request, as when a portal declines the pointer, there is nothing to watch. */
export function createChangeWatch(): ChangeWatch {
  const trackers = new WeakMap<PointerTarget, ReturnType<typeof trackSceneChanges>>()
  return (target, request) => {
    if (!request) return false
    const hasChanged = trackers.get(target) ?? trackSceneChanges(target.picker)
    trackers.set(target, hasChanged)
    const { radius, engine } = defaultsOf(target.picker)
    return hasChanged({ ...request, radius: request.radius ?? radius, engine: request.engine ?? engine })
  }
}
