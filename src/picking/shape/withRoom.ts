/** The array itself if it is at least this long, and else a longer copy. */
export function withRoom<List extends Int32Array | Float64Array>(array: List, length: number): List {
  if (length <= array.length) return array
  const longer = new (array.constructor as new (length: number) => List)(2 * length)
  longer.set(array)
  return longer
}
