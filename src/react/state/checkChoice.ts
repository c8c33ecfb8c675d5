import { PickError, show } from '../../units/PickError.ts'

/** Refuses a misspelt choice, which would otherwise just do nothing. */
export function checkChoice(name: string, value: unknown, choices: unknown[]): void {
  if (choices.includes(value)) return
  throw new PickError(
    'invalid-option',
    `${name} must be one of ${choices.map(show).join(', ')}; got ${show(value)}.`,
  )
}
