import { prepareIndexes } from '../scene/prepareIndexes.ts'
import type { Steps } from '../tasks/steps.ts'
import { sampleDraws } from './candidates/sampleDraws.ts'
import { includeCpuEngine } from './includeCpuEngine.ts'
import type { BackendFactory } from './PickBackend.ts'
import type { Picker, PickerOptions, RegionRequest } from './Picker.ts'
import type { PickerCore } from './PickerCore.ts'
import { createPointPicker, type PointPicker } from './pointPicker.ts'
import { readRegionRequest } from './request/readRequest.ts'
import { requireCore } from './request/toolRequest.ts'
import { Numbering } from './samples/Numbering.ts'
import { pickRegion } from './search/picks.ts'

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

/** The methods that make a point picker a whole `Picker`. */
export function restOfPicker(picker: PointPicker): Omit<Picker, keyof PointPicker> {
  const core = requireCore('pickRegion', picker)
  includeCpuEngine()
  return {
    async pickRegion<T>(given: RegionRequest) {
      const request = readRegionRequest(given)
      return core.run(pickRegion<T>(core, request), request.engine, request.signal)
    },
    async prepare() {
      await Promise.all([core.run(compileAll(core), 'gpu'), prepareIndexes(core.scene)])
    },
  }
}

/** `createPicker`, for the back end that an entry point has chosen. */
export function createPickerWith(createBackend: BackendFactory, options: PickerOptions): Picker {
  const picker = createPointPicker(createBackend, options)
  return Object.assign(picker, restOfPicker(picker))
}
