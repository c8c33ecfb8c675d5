import { TerrainError } from './TerrainError.ts'

/** Long work that yields wherever it may be paused. */
export type Steps<Result> = Generator<void, Result, void>

/** Milliseconds of work between turns of the event loop. */
export const SLICE_MS = 10

export function runNow<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}

/** Lets the page draw and handle input between slices of the work. */
export async function runInSlices<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  for (let sliceStart = performance.now(); ;) {
    signal.throwIfAborted()
    const step = steps.next()
    if (step.done) return step.value
    if (performance.now() - sliceStart < SLICE_MS) continue
    await nextTask()
    sliceStart = performance.now()
  }
}

/** A message, because timers are throttled to one a second in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel()
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close()
      resolve()
    }
    port2.postMessage(null)
  })
}

/** Settles with `work`, or as soon as `signal` aborts, even if the work cannot be stopped. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      const { reason } = signal
      const aborted = new TerrainError('aborted', 'Loading the terrain was cancelled.', { cause: reason })
      reject(reason instanceof TerrainError ? reason : aborted)
    }
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
