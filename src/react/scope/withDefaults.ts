import type { PickRequest } from '../../picking/Picker.ts'
import type { PointPicker } from '../../picking/pointPicker.ts'
import { DEFAULTS, type PickDefaults } from '../../picking/request/toolRequest.ts'

/** A picker that fills in what a request leaves out. `defaults` is read at each pick. */
export function withDefaults(picker: PointPicker, defaults: { current: PickDefaults }): PointPicker {
  const fill = (request: PickRequest): PickRequest => ({
    ...request,
    engine: request.engine ?? defaults.current.engine,
    groupBy: request.groupBy ?? defaults.current.groupBy,
    radius: request.radius ?? defaults.current.radius,
  })
  const filling: PointPicker & { [DEFAULTS]: () => PickDefaults } = {
    // The tools that take a picker, such as `snap`, find its core and its defaults here.
    ...picker,
    [DEFAULTS]: () => defaults.current,
    pick: (request) => picker.pick(fill(request)),
    pickSync: (request) => picker.pickSync(fill(request)),
    toCanvas: (event) => picker.toCanvas(event),
    dispose: () => picker.dispose(),
  }
  return filling
}
