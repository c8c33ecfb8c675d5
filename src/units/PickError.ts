export type PickErrorCode = 'invalid-option' | 'context-lost' | 'disposed' | 'aborted' | 'failed'

/** Why a pick or a ray query has no answer. A miss is no error. */
export class PickError extends Error {
  override readonly name = 'PickError'
  readonly code: PickErrorCode

  constructor(code: PickErrorCode, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

/** A bad value as an error message quotes it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'function') return 'a function'
  if (Array.isArray(value)) return `an array of ${value.length}`
  return typeof value === 'object' && value !== null ? 'an object' : String(value)
}
