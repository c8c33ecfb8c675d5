import { show } from '../units/PickError.ts'
import { TerrainError, type TerrainErrorCode } from './TerrainError.ts'

interface Bounds {
  min?: number
  max?: number
  whole?: boolean
  code?: TerrainErrorCode
}

/** Refuses all but a finite number within the bounds, which are inclusive. */
export function checkNumber(name: string, value: unknown, bounds: Bounds = {}): number {
  const { min = -Infinity, max = Infinity, whole = false, code = 'invalid-option' } = bounds
  const isNumber = whole ? Number.isInteger : Number.isFinite
  if (typeof value === 'number' && isNumber(value) && value >= min && value <= max) return value
  const range = min === -Infinity ? '' : ` from ${min} ${max === Infinity ? 'up' : `to ${max}`}`
  const kind = whole ? 'whole' : 'finite'
  throw new TerrainError(code, `${name} must be a ${kind} number${range}; got ${show(value)}.`)
}

export function checkPositive(name: string, value: unknown): number {
  if (typeof value === 'number' && value > 0 && value < Infinity) return value
  throw new TerrainError('invalid-option', `${name} must be a finite number above 0; got ${show(value)}.`)
}

export function checkChoice(name: string, value: unknown, choices: readonly unknown[]): void {
  if (choices.includes(value)) return
  const list = choices.map(show).join(', ')
  throw new TerrainError('invalid-option', `${name} must be one of ${list}; got ${show(value)}.`)
}

/** Refuses what is no object and, given `fields`, any other field: a misspelt one would pass unnoticed. */
export function checkObject(
  name: string,
  value: unknown,
  fields?: readonly string[],
  code: TerrainErrorCode = 'invalid-option',
): void {
  if (typeof value !== 'object' || value === null) {
    throw new TerrainError(code, `${name} must be an object; got ${show(value)}.`)
  }
  const stray = fields && Object.keys(value).find((key) => !fields.includes(key))
  if (stray === undefined) return
  throw new TerrainError(code, `${name} has no field ${show(stray)}; it takes ${fields?.join(', ')}.`)
}
