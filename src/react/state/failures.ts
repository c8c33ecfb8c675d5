import { PickError } from '../../units/PickError.ts'

/** Logs a failure that has no other way to reach the user. Interruptions are routine, and are not logged. */
export function logFailure(error: unknown): void {
  const routine = error instanceof PickError && ['context-lost', 'disposed', 'aborted'].includes(error.code)
  if (!routine) console.error(error)
}

export function asError(error: unknown): Error {
  return error instanceof Error ? error : new PickError('failed', String(error), { cause: error })
}

/** Calls a user's callback after a pick, where nothing above could catch what it throws. */
export function guard(callback: () => void, onError?: (error: Error) => void): void {
  try {
    callback()
  } catch (error) {
    console.error(error)
    onError?.(asError(error))
  }
}

/** Like `logFailure`, for a failure that would come back with every move: it is logged once in a row. */
export function createFailureLog(): (error: unknown) => void {
  let last: string | undefined
  return (error) => {
    if (String(error) !== last) logFailure(error)
    last = String(error)
  }
}
