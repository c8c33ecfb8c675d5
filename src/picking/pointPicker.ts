import type { BackendFactory } from './PickBackend.ts'
import type { Picker, PickerOptions, PickRequest } from './Picker.ts'
import { CORE, PickerCore } from './PickerCore.ts'
import { readPickRequest } from './request/readRequest.ts'
import { deepPick } from './search/picks.ts'
import { toCanvas } from './view/canvas.ts'

/** The part of a picker that picks at a point. An app that is never handed the rest does not ship it. */
export type PointPicker = Omit<Picker, 'pickRegion' | 'prepare'>

export function createPointPicker(createBackend: BackendFactory, options: PickerOptions): PointPicker {
  const core = new PickerCore(options, createBackend)
  const picker: PointPicker = {
    async pick<T>(given: PickRequest) {
      const request = readPickRequest(given)
      return core.run(deepPick<T>(core, request, false), request.engine, request.signal)
    },
    pickSync<T>(given: PickRequest) {
      const request = readPickRequest(given)
      return core.runNow(deepPick<T>(core, request, true), request.engine, request.signal)
    },
    toCanvas: ({ clientX, clientY }) =>
      toCanvas(core.renderer.domElement as HTMLCanvasElement, clientX, clientY),
    dispose: () => core.dispose(),
  }
  return Object.assign(picker, { [CORE]: core })
}
