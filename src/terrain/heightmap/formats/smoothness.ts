// A file with no header does not say how to read it, but only the right reading gives smooth ground.
import { viewOf } from '../input/ByteSource.ts'

/** Samples that are looked at, from all over the file. */
const PROBES = 4096
/** Fewer samples than this show nothing. */
const ENOUGH = 64
/** By how many bits a sample another reading must be smoother in order to win. */
const CLEAR_WIN = { byteOrder: 2, width: 0.5 }
/** How many times longer than wide a grid is taken to be at most. */
const MAX_ASPECT = 64

type SampleAt = (index: number) => number

/** The mean of `measure` over indices from `margin` to `count - margin`. */
function meanOver(count: number, margin: number, measure: (index: number) => number): number {
  const span = count - 2 * margin
  const probes = Math.min(span, PROBES)
  let sum = 0
  for (let probe = 0; probe < probes; probe++) {
    // The golden ratio falls in step with no row length.
    const index = probes === span ? probe : Math.floor(((probe * 0.6180339887) % 1) * span)
    sum += measure(margin + index)
  }
  return sum / probes
}

/** The bits it takes to say how far a sample is from the mean of those `lag` before and after it. */
const roughness = (at: SampleAt, count: number, lag: number): number =>
  meanOver(count, lag, (i) => Math.log2(1 + Math.abs(at(i - lag) - 2 * at(i) + at(i + lag))) || 0)

const wordsOf = (bytes: Uint8Array, littleEndian: boolean): SampleAt => {
  const view = viewOf(bytes)
  return (index) => view.getUint16(index * 2, littleEndian)
}

/** Whether 16-bit samples are little-endian. `usual` stands unless the other order is clearly smoother. */
export function isLittleEndian(bytes: Uint8Array, usual: boolean): boolean {
  const count = bytes.length >> 1
  if (count < ENOUGH) return usual
  const other = wordsOf(bytes, !usual)
  // Levels that use only their high byte would look smoother as low ones.
  const usesBothBytes = meanOver(count, 0, (i) => Number(other(i) >> 8 !== other(0) >> 8)) > 0
  const gain = roughness(wordsOf(bytes, usual), count, 1) - roughness(other, count, 1)
  return usesBothBytes && gain > CLEAR_WIN.byteOrder ? !usual : usual
}

/** Whether 16-bit samples pass smoothly through 0 to negative values, which unsigned would be the highest. */
export function crossesZero(words: Uint16Array): boolean {
  const near = 2048
  let crossings = 0
  for (let at = 1; at < words.length; at++) {
    const step = Math.abs(words[at] - words[at - 1])
    if (step < near) continue
    // A cliff from black to white is a step of 65535.
    if (step > 65536 - near && step < 65535) crossings++
    else if (step > 16 * near && step < 65535) return false
  }
  return words.length >= ENOUGH && crossings > 2
}

/** Whether every second 16-bit word is smooth by itself, as the high halves of 32-bit samples are. */
export function hasWideSamples(bytes: Uint8Array): boolean {
  const pairs = bytes.length >> 2
  if (pairs < ENOUGH || bytes.length % 4 !== 0) return false
  const steps = [true, false].map((littleEndian) => {
    const word = wordsOf(bytes, littleEndian)
    const step = (from: number, to: number): number =>
      meanOver(pairs, 1, (pair) => Math.abs(word(pair * 2 + from) - word(pair * 2 + to)))
    return { toNext: step(0, 1), toSecond: Math.min(step(0, 2), step(1, 3)) }
  })
  return steps.every(({ toNext }) => steps.some(({ toSecond }) => toNext > 4 * toSecond))
}

/** The share of a file's floats that could be heights or no-data markers. */
export function plausibleFloats(bytes: Uint8Array, littleEndian: boolean): number {
  const view = viewOf(bytes)
  return meanOver(bytes.length >> 2, 0, (index) => {
    const size = Math.abs(view.getFloat32(index * 4, littleEndian))
    return Number(size === 0 || (size > 1e-12 && size < 1e8) || !(size < 1e38))
  })
}

/** A width at which the rows of a seemingly square grid fit together far better, if there is one. */
export function betterWidth(samples: ArrayLike<number>, side: number): number | undefined {
  // An oblong grid hardly ever has as many samples as a square of odd side.
  if (side % 2 === 1 || samples.length < ENOUGH) return undefined
  const count = samples.length
  const at: SampleAt = (index) => samples[index]
  let best = { width: side, bits: roughness(at, count, side) - CLEAR_WIN.width }
  const reach = Math.sqrt(MAX_ASPECT)
  for (
    let width = Math.max(16, Math.ceil(side / reach));
    width <= side * reach && width * 4 <= count;
    width++
  ) {
    const bits = count % width === 0 ? roughness(at, count, width) : Infinity
    if (bits < best.bits) best = { width, bits }
  }
  return best.width === side ? undefined : best.width
}
