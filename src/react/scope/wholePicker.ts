// A target holds only a point picker, so that regions and `prepare` ship with the hooks that give access to them.
import { restOfPicker } from '../../picking/createPicker.ts'
import type { Picker, RegionRequest } from '../../picking/Picker.ts'
import { withPickerDefaults } from '../../picking/request/toolRequest.ts'
import { foreignTarget, type PointerTarget } from './PointerTarget.ts'

const targets = new WeakMap<object, PointerTarget>()

/** The target's picker, which gains the methods that it lacks. They too have the defaults of its `<Picking>`. */
export function wholePickerOf(target: PointerTarget): Picker {
  const { picker, given } = target
  if (picker === given || targets.has(picker)) return picker as Picker
  const rest = given ?? restOfPicker(picker)
  const whole: Picker = Object.assign(picker, {
    pickRegion: async <T>(request: RegionRequest) => rest.pickRegion<T>(withPickerDefaults(picker, request)),
    prepare: () => rest.prepare(),
  })
  targets.set(whole, target)
  return whole
}

/** The target of a `<Picking>`'s picker, or a new one for any other picker. */
export function targetOf(picker: Picker): PointerTarget {
  return targets.get(picker) ?? foreignTarget(picker)
}
