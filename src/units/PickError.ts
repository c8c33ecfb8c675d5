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

/** An object as a message names it. */
export function nameOf({ name, type, id }: { name: string; type: string; id: number }): string {
  return name ? `${type} ${JSON.stringify(name)}` : `${type} #${id}`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Refuses an option that is not in its `range`. */
export function check(name: string, value: unknown, holds: boolean, range: string): void {
  if (!holds) throw new PickError('invalid-option', `${name} must be ${range}; got ${show(value)}.`)
}
