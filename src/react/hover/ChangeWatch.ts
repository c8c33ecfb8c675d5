import type { PickRequest } from '../../picking/Picker.ts'
import { coreOf } from '../../picking/PickerCore.ts'
import { defaultsOf } from '../../picking/request/toolRequest.ts'
import { LazyCode } from '../../tasks/LazyCode.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'

/** Whether a pick on a target could answer otherwise than when the watch was last asked about that target. */
export type ChangeWatch = (target: PointerTarget, request: PickRequest | undefined) => boolean

/** Only hover needs it, and only to spare picks: until it has arrived, each frame counts as a change. */
export const changeTracking = /* @__PURE__ */ new LazyCode(
  async () => (await import('../../picking/hover/trackSceneChanges.ts')).trackSceneChanges,
)

/** With no request, as when a portal declines the pointer, there is nothing to watch. */
export function createChangeWatch(): ChangeWatch {
  const trackers = new WeakMap<PointerTarget, (request: PickRequest) => boolean>()
  return (target, request) => {
    if (!request || !coreOf(target.picker)) return false
    const hasChanged = trackers.get(target) ?? changeTracking.loaded?.(target.picker)
    if (!hasChanged) return true
    trackers.set(target, hasChanged)
    const { radius, engine } = defaultsOf(target.picker)
    return hasChanged({ ...request, radius: request.radius ?? radius, engine: request.engine ?? engine })
  }
}
