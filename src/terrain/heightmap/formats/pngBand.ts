// fast-png decodes a whole image in one task, and fails on interlaced samples under 8 bits. So it is handed one
// band of inflated rows at a time, wrapped as a small plain PNG. It verifies no checksums, so they stay zero.
import type { decode as decodePng } from 'fast-png'
import { readSamples, viewOf } from './samples.ts'

export interface PngLayout {
  width: number
  depth: number
  colourType: number
  channels: number
}

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]
const ZLIB_HEADER = [0x78, 0x01]
/** The most that an uncompressed deflate block holds. */
const BLOCK_BYTES = 0xffff

export const rowBytesOf = ({ width, depth, channels }: PngLayout): number =>
  Math.ceil((width * channels * depth) / 8)

function wrap(scanlines: Uint8Array, height: number, { width, depth, colourType }: PngLayout): Uint8Array {
  const dataLength = 2 + Math.ceil(scanlines.length / BLOCK_BYTES) * 5 + scanlines.length + 4
  const png = new Uint8Array(8 + 25 + 12 + dataLength + 12)
  const view = viewOf(png)
  const chunk = (at: number, type: string, length: number): void => {
    view.setUint32(at, length)
    png.set(new TextEncoder().encode(type), at + 4)
  }
  png.set(SIGNATURE)
  chunk(8, 'IHDR', 13)
  view.setUint32(16, width)
  view.setUint32(20, height)
  png.set([depth, colourType], 24)
  chunk(33, 'IDAT', dataLength)
  png.set(ZLIB_HEADER, 41)
  for (let from = 0, at = 43; from < scanlines.length; from += BLOCK_BYTES, at += 5 + BLOCK_BYTES) {
    const block = scanlines.subarray(from, from + BLOCK_BYTES)
    png[at] = from + block.length === scanlines.length ? 1 : 0
    view.setUint16(at + 1, block.length, true)
    view.setUint16(at + 3, ~block.length, true)
    png.set(block, at + 5)
  }
  chunk(png.length - 12, 'IEND', 0)
  return png
}

/** Undoes the filters of some rows, which refer to the row `above`: the `last` of the band before, or zeros. */
export function unfilterBand(
  filtered: Uint8Array,
  above: ArrayLike<number>,
  layout: PngLayout,
  decode: typeof decodePng,
): { rows: ArrayLike<number>[]; last: ArrayLike<number> } {
  const { width, depth } = layout
  const stride = rowBytesOf(layout) + 1
  const count = filtered.length / stride
  const scanlines = new Uint8Array(stride + filtered.length)
  if (above instanceof Uint16Array) {
    const view = viewOf(scanlines)
    above.forEach((sample, index) => view.setUint16(1 + index * 2, sample))
  } else scanlines.set(above, 1)
  scanlines.set(filtered, stride)

  const { data } = decode(wrap(scanlines, count + 1, layout))
  const length = data.length / (count + 1)
  const rows = Array.from({ length: count }, (_, row) =>
    data.subarray((row + 1) * length, (row + 2) * length),
  )
  const packed = { kind: 'uint', bits: depth, littleEndian: false } as const
  return {
    rows: depth < 8 ? rows.map((row) => readSamples(row as Uint8Array, packed, width)) : rows,
    last: rows[count - 1],
  }
}
