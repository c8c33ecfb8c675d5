import { PickError } from '../units/PickError.ts'

/**
 * Work that may wait for the GPU. It yields a test of whether it can go on, and frees what it holds in
 * `finally` blocks. One such generator serves both `pick` and `pickSync`.
 */
export type Steps<T> = Generator<() => boolean, T, void>

function asPickError(error: unknown): PickError {
  if (error instanceof PickError) return error
  const reason = error instanceof Error ? error.message : String(error)
  return new PickError('failed', `The pick failed: ${reason}`, { cause: error })
}

/** Goes on without waiting: WebGL itself blocks when asked for what is not ready. */
export function runNow<T>(steps: Steps<T>, checkWanted: () => void): T {
  try {
    checkWanted()
    let step = steps.next()
    while (!step.done) step = steps.next()
    // A context that was lost on the way reads as a miss.
    checkWanted()
    return step.value
  } catch (error) {
    throw asPickError(error)
  }
}

/** Runs up to the first wait at once, then polls. `checkWanted` throws to give up. */
export async function runLater<T>(steps: Steps<T>, checkWanted: () => void): Promise<T> {
  try {
    checkWanted()
    let step = steps.next()
    while (!step.done) {
      do {
        // WebGL updates fences between tasks only, and animation frames stop in a hidden tab.
        await new Promise((resume) => setTimeout(resume))
        checkWanted()
      } while (!step.value())
      step = steps.next()
    }
    checkWanted()
    return step.value
  } catch (error) {
    steps.return(undefined as T)
    throw asPickError(error)
  }
}
