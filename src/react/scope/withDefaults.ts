import type { Picker, PickRequest, QueryOptions } from '../../picking/Picker.ts'
import { DEFAULTS, type PickDefaults } from '../../picking/request/toolRequest.ts'

/** A picker that fills in what a request leaves out. `defaults` is read at each pick. */
export function withDefaults(picker: Picker, defaults: { current: PickDefaults }): Picker {
  const fillQuery = <Request extends QueryOptions>(request: Request): Request => ({
    ...request,
    engine: request.engine ?? defaults.current.engine,
    groupBy: request.groupBy ?? defaults.current.groupBy,
  })
  const fill = (request: PickRequest): PickRequest => ({
    ...fillQuery(request),
    radius: request.radius ?? defaults.current.radius,
  })
  const filling: Picker & { [DEFAULTS]: () => PickDefaults } = {
    // The tools that take a picker, such as `snap`, find its core and its defaults here.
    ...picker,
    [DEFAULTS]: () => defaults.current,
    pick: (request) => picker.pick(fill(request)),
    pickSync: (request) => picker.pickSync(fill(request)),
    pickRegion: (request) => picker.pickRegion(fillQuery(request)),
    toCanvas: (event) => picker.toCanvas(event),
    prepare: () => picker.prepare(),
    dispose: () => picker.dispose(),
  }
  return filling
}
