// What the functions that take a `Picker` have in common.
import { check, PickError } from '../../units/PickError.ts'
import type { PickOptions } from '../Picker.ts'
import type { PointPicker } from '../pointPicker.ts'
import { coreOf, type PickerCore } from '../PickerCore.ts'

export type PickDefaults = Pick<PickOptions, 'engine' | 'radius' | 'groupBy'>

/** Under this key, a picker that fills in what a request leaves out has a function that gives those defaults. */
export const DEFAULTS = /* @__PURE__ */ Symbol('pickable-scene defaults')

export function defaultsOf(picker: PointPicker): PickDefaults {
  return (picker as { [DEFAULTS]?: () => PickDefaults })[DEFAULTS]?.() ?? {}
}

/** `tool` is the name of the function that needs it. */
export function requireCore(tool: string, picker: PointPicker): PickerCore {
  check(`The picker of ${tool}`, picker, typeof picker === 'object' && picker !== null, 'a Picker')
  const core = coreOf(picker)
  if (core) return core
  const message = `${tool} needs a picker from createPicker or usePicker. This one, such as a fake, has no scene to look at.`
  throw new PickError('invalid-option', message)
}

/** The request, with the picker's own `engine` and `groupBy` where it names none. */
export function withPickerDefaults<Request extends PickOptions>(
  picker: PointPicker,
  request: Request,
): Request {
  check('The request', request, typeof request === 'object' && request !== null, 'an object')
  const { engine, groupBy } = defaultsOf(picker)
  return { ...request, engine: request.engine ?? engine, groupBy: request.groupBy ?? groupBy }
}
