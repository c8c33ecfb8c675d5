function isPlain(value: object): value is Record<string, unknown> {
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === Object.prototype || prototype === null
}

function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false
  return true
}

/** Stands for a value in the first argument of `sameContent`, and decides for itself what equals it. */
export abstract class Matcher {
  abstract matches(value: unknown): boolean
}

/**
 * Whether two option values say the same. Plain objects, arrays, bytes, URLs and colours count by content, a
 * field that is `undefined` counts as left out, and anything else is only the same as itself.
 */
export function sameContent(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true
  if (a instanceof Matcher) return a.matches(b)
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false
  if (isPlain(a) && isPlain(b)) {
    const field = (from: typeof a, key: string): unknown => (Object.hasOwn(from, key) ? from[key] : undefined)
    const keys = new Set([...Object.keys(a), ...Object.keys(b)])
    return [...keys].every((key) => sameContent(field(a, key), field(b, key)))
  }
  if (a.constructor !== b.constructor) return false
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => sameContent(item, b[i]))
  }
  if (ArrayBuffer.isView(a) && 'length' in a) return sameNumbers(a as Uint8Array, b as Uint8Array)
  if (a instanceof URL) return a.href === (b as URL).href
  return 'isColor' in a && sameContent({ ...a }, { ...b })
}

/** Bulk numbers: bytes, a typed array, or the plain array of a grid's `data`. */
export type Data = ArrayLike<number> | ArrayBuffer

export const isData = (value: unknown): value is Data =>
  value instanceof ArrayBuffer || ArrayBuffer.isView(value)

/**
 * Copies the plain containers of an option, so that an edit in place shows up as a change. Data and GeoJSON are
 * too large to copy, so they go through `keep`, which by default shares them.
 */
export function snapshot<Value>(value: Value, keep: (data: object) => unknown = (data) => data): Value {
  if (isData(value)) return keep(value) as Value
  if (Array.isArray(value)) return value.map((item: unknown) => snapshot(item, keep)) as Value
  if (typeof value !== 'object' || value === null || !isPlain(value)) return value
  const entries = Object.entries(value).map(([key, field]) => {
    // Uniforms are live, and an overlay's data is given back as it is.
    if (key === 'uniforms' && 'fragment' in value) return [key, field && { ...field }]
    if (key === 'data' && 'geojson' in value) return [key, field]
    if (key === 'geojson' && field && isPlain(field)) return [key, keep(field)]
    const isGrid = (key === 'data' || key === 'buried') && Array.isArray(field)
    return [key, isGrid ? keep(field) : snapshot(field, keep)]
  })
  return Object.fromEntries(entries) as Value
}
