import { vi } from 'vitest'

/** Gives a function that returns the arguments of each call to these methods since its last call. */
export function watchCalls(owner, ...methods) {
  const spies = methods.map((method) => vi.spyOn(owner, method))
  return () => spies.flatMap((spy) => spy.mock.calls.splice(0))
}

/** The bytes of all typed arrays among the arguments of these calls. */
export const bytesIn = (calls) =>
  calls.flat().reduce((sum, given) => sum + (ArrayBuffer.isView(given) ? given.byteLength : 0), 0)
