// Samples of 1, 2 or 4 bits. fast-png leaves them packed, and misreads them if they are interlaced.
import type { DecodedPng } from 'fast-png'
import { unzlibSync } from 'fflate'
import { runNow } from '../../../tasks/steps.ts'
import { copyRange, viewOf } from '../input/ByteSource.ts'
import { checkedChunks } from './pngChunks.ts'

/** The first column and row of each pass, and its steps across and down. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]

/** One byte a sample. Each packed row begins on a whole byte. */
export function unpackBits(
  packed: ArrayLike<number>,
  width: number,
  height: number,
  depth: number,
): Uint8Array {
  const rowBits = Math.ceil((width * depth) / 8) * 8
  return new Uint8Array(width * height).map((_, cell) => {
    const bit = Math.floor(cell / width) * rowBits + (cell % width) * depth
    return (packed[bit >>> 3] >> (8 - depth - (bit & 7))) & (2 ** depth - 1)
  })
}

/** What each of the five row filters adds to a byte. */
function prediction(filter: number, left: number, above: number, corner: number): number {
  if (filter > 4) throw new Error(`unknown filter ${filter}`)
  if (filter < 4) return [0, left, above, (left + above) >> 1][filter]
  const miss = (byte: number): number => Math.abs(left + above - corner - byte)
  return [above, corner].reduce((best, byte) => (miss(byte) < miss(best) ? byte : best), left)
}

/** Gives one byte a sample. */
export function decodeInterlacedBits(
  bytes: Uint8Array,
  width: number,
  height: number,
  depth: number,
): DecodedPng {
  const rows = unzlibSync(runNow(copyRange(checkedChunks(bytes, 'IDAT'), 0, Infinity)))
  const data = new Uint8Array(width * height)
  let at = 0
  for (const [left, top, across, down] of PASSES) {
    const count = Math.ceil((width - left) / across)
    let above: Uint8Array = new Uint8Array(Math.ceil((count * depth) / 8))
    for (let y = top; y < height && count > 0; y += down) {
      const filter = rows[at++]
      const row = rows.subarray(at, (at += above.length))
      if (at > rows.length) throw new Error('its pixels end too soon')
      for (let i = 0; i < row.length; i++)
        row[i] += prediction(filter, row[i - 1] ?? 0, above[i], above[i - 1] ?? 0)
      unpackBits(row, count, 1, depth).forEach((sample, x) => (data[y * width + left + x * across] = sample))
      above = row
    }
  }

  const [[colours], [alphas]] = [checkedChunks(bytes, 'PLTE'), checkedChunks(bytes, 'tRNS')]
  const png: DecodedPng = { width, height, data, depth: 8, channels: 1, text: {} }
  if (!colours) return { ...png, transparency: alphas && Uint16Array.of(viewOf(alphas).getUint16(0)) }
  const entry = (index: number): number[] => [
    ...colours.subarray(index * 3, index * 3 + 3),
    alphas?.[index] ?? 255,
  ]
  return { ...png, palette: Array.from({ length: colours.length / 3 }, (_, index) => entry(index)) }
}
