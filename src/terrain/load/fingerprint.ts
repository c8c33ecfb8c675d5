import { runNow, type Steps } from '../../tasks/steps.ts'
import { Matcher, isData, snapshot, type Data } from '../sameContent.ts'

/** Bytes between pauses. */
const CHUNK = 2 ** 20

function bytesOf(data: Data): Uint8Array {
  if (data instanceof ArrayBuffer) return new Uint8Array(data)
  const view = ArrayBuffer.isView(data) ? data : new Float64Array(data)
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength)
}

/** Mixes words into two lanes of 32 bits. Each step can be reversed, so a change to a single word always shows. */
function mix(lanes: Int32Array, words: Int32Array): void {
  let [first, second] = lanes
  for (let i = 0; i < words.length; i++) {
    first = Math.imul(first ^ words[i], 0x9e3779b1)
    first ^= first >>> 15
    second = Math.imul(second + words[i], 0x85ebca6b)
    second ^= second >>> 13
  }
  lanes.set([first, second])
}

/** A 64-bit hash of the data. It tells later whether data is as it was, where a copy would take too much memory. */
export function* fingerprintOf(data: Data): Steps<string> {
  const bytes = bytesOf(data)
  const lanes = Int32Array.of(1, 2)
  // The bytes may start at any offset, and end in part of a word.
  const words = new Int32Array(Math.ceil(Math.min(bytes.length, CHUNK) / 4))
  for (let start = 0; start < bytes.length; start += CHUNK) {
    new Uint8Array(words.buffer).set(bytes.subarray(start, start + CHUNK))
    yield mix(lanes, words)
  }
  return `${data.constructor.name} ${bytes.length} ${lanes.join()}`
}

const isBulk = (value: unknown): value is Data => isData(value) || Array.isArray(value)

/** An object that is not bulk numbers, such as GeoJSON, counts as its JSON text. */
const printOf = (value: object): string =>
  runNow(fingerprintOf(isBulk(value) ? value : new TextEncoder().encode(JSON.stringify(value))))

/** What some data held at one moment. The array that it last met is taken to be unchanged, unread. */
class RememberedData extends Matcher {
  readonly #fingerprint: string
  #latest: unknown

  constructor(data: object) {
    super()
    this.#latest = data
    this.#fingerprint = printOf(data)
  }

  matches(value: unknown): boolean {
    if (value === this.#latest) return true
    if (typeof value !== 'object' || value === null || printOf(value) !== this.#fingerprint) return false
    this.#latest = value
    return true
  }
}

/** The first argument for a later `sameContent`. No edit in place, even to its data, changes what it stands for. */
export const remember = (value: unknown): unknown => snapshot(value, (data) => new RememberedData(data))
