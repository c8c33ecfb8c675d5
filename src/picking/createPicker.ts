import { prepareIndexes } from '../scene/prepareIndexes.ts'
import type { Steps } from '../tasks/steps.ts'
import { sampleDraws } from './candidates/sampleDraws.ts'
import type { BackendFactory } from './PickBackend.ts'
import type { Picker, PickerOptions, PickRequest, RegionRequest } from './Picker.ts'
import { CORE, PickerCore } from './PickerCore.ts'
import { readPickRequest, readRegionRequest } from './request/readRequest.ts'
import { Numbering } from './samples/Numbering.ts'
import { deepPick, pickRegion } from './search/picks.ts'
import { toCanvas } from './view/canvas.ts'

/** Compiles the programs that a pick anywhere in the scene would use. */
function* compileAll(core: PickerCore): Steps {
  const { scene, gpu } = core
  const view = core.viewAt({ x: 0, y: 0 })
  const facts = core.factsFor(view)
  const draws = sampleDraws({ scene, view, facts, options: {}, engine: 'gpu' })
  if (!gpu || draws.length === 0) return
  const numbering = new Numbering(draws, false)
  yield* gpu.prepare({ numbering, view, hasStencil: facts.hasStencil, blocking: false })
}

/** `createPicker`, for the back end that an entry point has chosen. */
export function createPickerWith(createBackend: BackendFactory, options: PickerOptions): Picker {
  const core = new PickerCore(options, createBackend)
  const picker: Picker = {
    async pick<T>(given: PickRequest) {
      const request = readPickRequest(given)
      return core.run(deepPick<T>(core, request, false), request.engine, request.signal)
    },
    pickSync<T>(given: PickRequest) {
      const request = readPickRequest(given)
      return core.runNow(deepPick<T>(core, request, true), request.engine, request.signal)
    },
    async pickRegion<T>(given: RegionRequest) {
      const request = readRegionRequest(given)
      return core.run(pickRegion<T>(core, request), request.engine, request.signal)
    },
    toCanvas: ({ clientX, clientY }) =>
      toCanvas(core.renderer.domElement as HTMLCanvasElement, clientX, clientY),
    async prepare() {
      await Promise.all([core.run(compileAll(core), 'gpu'), prepareIndexes(core.scene)])
    },
    dispose: () => core.dispose(),
  }
  return Object.assign(picker, { [CORE]: core })
}
