/** Enough for any literal that is written in a component, and little enough to spend on each hover. */
const MAX_VALUES_COMPARED = 2000

const isLiteral = (value: object): boolean =>
  Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype

/** A Date, or one of three's vectors, colours and the like. */
const isValueType = (value: object): boolean => value instanceof Date || 'equals' in value

/**
 * Whether two values of `data` say the same. An inline `data` is a new object in every render, and if that
 * counted as a change, the render that it causes would cause the next. Two functions always count as alike.
 */
export function isAlike(first: unknown, second: unknown): boolean {
  let budget = MAX_VALUES_COMPARED

  function compare(a: unknown, b: unknown): boolean {
    if (Object.is(a, b) || (typeof a === 'function' && typeof b === 'function')) return true
    if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || budget-- <= 0) return false
    if (a.constructor !== b.constructor || !(isLiteral(a) || isValueType(a))) return false
    if (a instanceof Date) return a.getTime() === (b as Date).getTime()
    const [left, right] = [a, b] as Record<string, unknown>[]
    const names = Object.keys(left)
    return (
      names.length === Object.keys(right).length && names.every((name) => compare(left[name], right[name]))
    )
  }

  return compare(first, second)
}
