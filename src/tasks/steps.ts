/**
 * Why long work stops at a `yield`:
 * - Nothing, or a number that says how much work was done: it may pause here.
 * - A function: it must wait until that returns true.
 * - A promise: it must wait until that has settled.
 */
type Pause = void | number | (() => boolean) | Promise<unknown>

/**
 * Work that can pause, written once for callers that wait and for those that cannot. It frees what it holds in
 * `finally` blocks, which also run when it is given up.
 */
export type Steps<Result = void, Yielded extends Pause = Pause> = Generator<Yielded, Result, void>

/** Milliseconds of work before the page gets its turn. */
export const SLICE_MS = 8

/** Runs the steps to their end without a pause. They must not wait for anything. */
export function runNow<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}

/**
 * Starts at once, and lets the page draw and handle input between slices of the work. `checkWanted` is called
 * at the start, after each pause and at the end; it throws to give the work up.
 */
export async function runInSlices<Result>(
  steps: Steps<Result>,
  checkWanted: () => void = () => {},
): Promise<Result> {
  try {
    checkWanted()
    let sliceStart = performance.now()
    let step = steps.next()
    for (; !step.done; step = steps.next()) {
      const pause = step.value
      if (typeof pause === 'function') await poll(pause, checkWanted)
      else if (typeof pause === 'object') await pause
      else if (performance.now() - sliceStart >= SLICE_MS) await nextTask()
      else continue
      checkWanted()
      sliceStart = performance.now()
    }
    checkWanted()
    return step.value
  } finally {
    steps.return(undefined as Result)
  }
}

/** Steps for work that never pauses. It starts when they are run. */
// oxlint-disable-next-line require-yield
export function* inOneStep<Result>(work: () => Result): Steps<Result> {
  return work()
}

/** Waits for a promise within steps, and gives its value: `const value = yield* waitFor(promise)`. */
export function* waitFor<Value>(promise: Promise<Value>): Steps<Value> {
  let outcome: (() => Value) | undefined
  yield promise.then(
    (value) => (outcome = () => value),
    (error: unknown) =>
      (outcome = () => {
        throw error
      }),
  )
  if (!outcome) throw new Error('Steps that wait for a promise cannot be run by runNow.')
  return outcome()
}

/** By timer: a GPU's fences change only between tasks, and animation frames stop in a hidden tab. */
async function poll(isReady: () => boolean, checkWanted: () => void): Promise<void> {
  do {
    await new Promise((resume) => setTimeout(resume))
    checkWanted()
  } while (!isReady())
}

/** By message, because timers are throttled to one a second in a hidden tab. */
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
