import type { Picker, PickOptions, PickRequest } from '../../picking/Picker.ts'

export type PickDefaults = Pick<PickOptions, 'engine' | 'radius' | 'groupBy'>

/** A picker that fills in what a request leaves out. `defaults` is read at each pick. */
export function withDefaults(picker: Picker, defaults: { current: PickDefaults }): Picker {
  const fill = (request: PickRequest): PickRequest => ({
    ...request,
    engine: request.engine ?? defaults.current.engine,
    radius: request.radius ?? defaults.current.radius,
    groupBy: request.groupBy ?? defaults.current.groupBy,
  })
  return {
    pick: (request) => picker.pick(fill(request)),
    pickSync: (request) => picker.pickSync(fill(request)),
    pickRegion: (request) =>
      picker.pickRegion({ ...request, groupBy: request.groupBy ?? defaults.current.groupBy }),
    toCanvas: (event) => picker.toCanvas(event),
    prepare: () => picker.prepare(),
    dispose: () => picker.dispose(),
  }
}
