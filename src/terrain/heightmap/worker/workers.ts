// geotiff is several times the size of all the other decoders, so it has a worker of its own.
import { JobRunner } from './JobRunner.ts'

export const generalWorker = /* @__PURE__ */ new JobRunner(
  () => import('./general.start.ts'),
  () => import('./general.jobs.ts'),
)

export const tiffWorker = /* @__PURE__ */ new JobRunner(
  () => import('./tiff.start.ts'),
  () => import('./tiff.jobs.ts'),
)
