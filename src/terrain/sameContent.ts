function isPlain(value: object): value is Record<string, unknown> {
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === Object.prototype || prototype === null
}

function sameNumbers(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (!Object.is(a[i], b[i])) return false
  return true
}

/** What a function that is given as an option decodes, on a few colours: its identity changes on each render. */
function probe(decode: (r: number, g: number, b: number) => unknown): unknown[] {
  return [decode(0, 0, 0), decode(1, 134, 160), decode(128, 7, 31), decode(255, 255, 255)]
}

/**
 * Whether two option values say the same. Plain objects, arrays, bytes, URLs and colours count by content, a
 * field that is `undefined` counts as left out, and any other object is only the same as itself.
 */
export function sameContent(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true
  if (typeof a === 'function' && typeof b === 'function') {
    return String(a) === String(b) && sameContent(probe(a as () => unknown), probe(b as () => unknown))
  }
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false
  if (isPlain(a) && isPlain(b)) {
    const field = (from: typeof a, key: string): unknown => (Object.hasOwn(from, key) ? from[key] : undefined)
    return [...Object.keys(a), ...Object.keys(b)].every((key) => sameContent(field(a, key), field(b, key)))
  }
  if (a.constructor !== b.constructor) return false
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => sameContent(item, b[i]))
  }
  if (a instanceof ArrayBuffer) return sameNumbers(new Uint8Array(a), new Uint8Array(b as ArrayBuffer))
  if (ArrayBuffer.isView(a) && 'length' in a) return sameNumbers(a as Uint8Array, b as Uint8Array)
  if (a instanceof URL) return a.href === (b as URL).href
  return 'isColor' in a && sameContent({ ...a }, { ...b })
}
