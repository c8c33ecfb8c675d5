import { LazyCode } from '../tasks/LazyCode.ts'
import type { Steps } from '../tasks/steps.ts'
import type { PickBackend, RegionPass, RegionSamples, WindowPass, WindowSamples } from './PickBackend.ts'
import type { PickRenderer } from './Picker.ts'

/** Most apps never pick on the CPU. `pickSync` cannot wait for it, so its callers have `includeCpuEngine`. */
export const cpuEngine = /* @__PURE__ */ new LazyCode(
  async () => (await import('./cpu/CpuBackend.ts')).CpuBackend,
)

/** The CPU back end, whose code is downloaded when it is first asked. */
export class LazyCpuBackend implements PickBackend {
  private readonly renderer: PickRenderer

  constructor(renderer: PickRenderer) {
    this.renderer = renderer
  }

  mostPasses(): number {
    return Infinity
  }

  *sampleWindow(pass: WindowPass): Steps<WindowSamples> {
    const CpuBackend = yield* cpuEngine.whenLoaded()
    return new CpuBackend(this.renderer).sampleWindow(pass)
  }

  *sampleRegion(pass: RegionPass): Steps<RegionSamples> {
    const CpuBackend = yield* cpuEngine.whenLoaded()
    return new CpuBackend(this.renderer).sampleRegion(pass)
  }
}
