// The build replaces this module with one that holds the bundled worker: see scripts/bundleWorkers.ts.
export const startWorker = (): Worker =>
  new Worker(new URL('./general.worker.ts', import.meta.url), { type: 'module' })
