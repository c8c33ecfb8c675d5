export interface PngSpec {
  width: number
  height: number
  /** Channels interleaved, row by row. */
  samples: ArrayLike<number>
  depth?: number
  /** 0 grey, 2 RGB, 3 indexed, 4 grey and alpha, 6 RGBA. */
  colourType?: number
  interlaced?: boolean
  /** The filter of the next row. */
  filter?: () => number
  /** The most bytes in one IDAT. */
  split?: number
  chunks?: Record<string, number[]>
  /** Bytes after the zlib stream. */
  spare?: number[]
  /** How many bytes of the last rows to leave out. */
  shortBy?: number
}

export const CHANNELS: Record<number, number> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 }
/** The pass of each pixel in an 8 × 8 block. */
const ADAM7 = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777']

export function join(parts: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0))
  let at = 0
  for (const part of parts) {
    bytes.set(part, at)
    at += part.length
  }
  return bytes
}

export async function compress(
  bytes: Uint8Array<ArrayBuffer>,
  format: CompressionFormat = 'deflate',
): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream(format))
  return new Uint8Array(await new Response(stream).arrayBuffer())
}

const uint32 = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255)

function chunk(type: string, body: ArrayLike<number>): Uint8Array {
  const named = join([new TextEncoder().encode(type), body])
  let crc = -1
  for (const byte of named) {
    crc ^= byte
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1))
  }
  return join([uint32(body.length), named, uint32(~crc)])
}

/** Samples from the most significant bit on, padded to whole bytes. */
export function packBits(samples: number[], depth: number): Uint8Array {
  const bytes = new Uint8Array(Math.ceil((samples.length * depth) / 8))
  if (depth === 16) {
    const view = new DataView(bytes.buffer)
    samples.forEach((sample, index) => view.setUint16(index * 2, sample))
    return bytes
  }
  let at = 0
  for (const sample of samples) {
    for (let bit = depth - 1; bit >= 0; bit--, at++) bytes[at >> 3] |= ((sample >> bit) & 1) << (7 - (at & 7))
  }
  return bytes
}

function predict(filter: number, left: number, up: number, corner: number): number {
  if (filter < 4) return [0, left, up, (left + up) >> 1][filter]
  const miss = (value: number): number => Math.abs(left + up - corner - value)
  return miss(left) <= miss(up) && miss(left) <= miss(corner) ? left : miss(up) <= miss(corner) ? up : corner
}

export async function writePng(spec: PngSpec): Promise<Uint8Array<ArrayBuffer>> {
  const { width, height, samples, depth = 8, colourType = 0, interlaced, split = 65536, chunks = {} } = spec
  const channels = CHANNELS[colourType]
  const back = Math.ceil((channels * depth) / 8)
  const lines: ArrayLike<number>[] = []
  for (const pass of interlaced ? '1234567' : '1') {
    let above: Uint8Array = new Uint8Array(0)
    for (let y = 0; y < height; y++) {
      const row: number[] = []
      for (let x = 0; x < width; x++) {
        if (interlaced && ADAM7[y % 8][x % 8] !== pass) continue
        for (let channel = 0; channel < channels; channel++)
          row.push(samples[(y * width + x) * channels + channel])
      }
      if (row.length === 0) continue
      const [bytes, filter] = [packBits(row, depth), spec.filter?.() ?? 0]
      const before = (line: Uint8Array, at: number): number => (at < back ? 0 : (line[at - back] ?? 0))
      lines.push(
        [filter],
        bytes.map((byte, at) => byte - predict(filter, before(bytes, at), above[at] ?? 0, before(above, at))),
      )
      above = bytes
    }
  }
  const rows = join(lines)
  const data = join([await compress(rows.subarray(0, rows.length - (spec.shortBy ?? 0))), spec.spare ?? []])
  return join([
    [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a],
    chunk('IHDR', [...uint32(width), ...uint32(height), depth, colourType, 0, 0, interlaced ? 1 : 0]),
    ...Object.entries(chunks).map(([type, body]) => chunk(type, body)),
    ...Array.from({ length: Math.ceil(data.length / split) }, (_, at) =>
      chunk('IDAT', data.subarray(at * split, (at + 1) * split)),
    ),
    chunk('IEND', []),
  ])
}
