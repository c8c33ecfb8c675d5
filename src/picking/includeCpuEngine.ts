import { CpuBackend } from './cpu/CpuBackend.ts'
import { cpuEngine } from './LazyCpuBackend.ts'

/** Ships the CPU engine with the caller. Any `pickSync` may need it, for what the GPU cannot draw. */
export function includeCpuEngine(): void {
  cpuEngine.provide(CpuBackend)
}
