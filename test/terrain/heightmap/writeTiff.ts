import { compress, join, packBits } from './writePng.ts'

export type TiffType = 'Uint8' | 'Uint16' | 'Uint32' | 'Int8' | 'Int16' | 'Int32' | 'Float32' | 'Float64'
/** Numbers are written as SHORT, a Uint32Array as LONG and a Float64Array as DOUBLE. */
export type Tags = Record<number, string | number[] | Uint32Array | Float64Array>

export interface TiffImage {
  width: number
  height: number
  /** Bands interleaved, row by row. */
  samples: ArrayLike<number>
  type?: TiffType
  /** Packs unsigned samples into this many bits. */
  bits?: number
  bands?: number
  planar?: boolean
  /** The side of a tile; else strips. */
  tile?: number
  rowsPerStrip?: number
  deflate?: boolean
  predictor?: number
  /** Leaves out the blocks that hold only this value. */
  sparse?: number
  tags?: Tags
}

export const TAG = {
  subfile: 254,
  width: 256,
  compression: 259,
  photometric: 262,
  orientation: 274,
  colourMap: 320,
  extraSamples: 338,
  pixelScale: 33550,
  tiePoint: 33922,
  matrix: 34264,
  metadata: 42112,
  noData: 42113,
}
export const KEY = {
  model: 1024,
  geographic: 2048,
  projected: 3072,
  linearUnits: 3076,
  verticalSystem: 4096,
  verticalUnits: 4099,
}

/** The tags of a north-up grid whose top left corner is at `north`. */
export function georeference(
  cell: number[],
  keys: Record<number, number> = { [KEY.model]: 1 },
  north = 0,
): Tags {
  const entries = Object.entries(keys).flatMap(([key, value]) => [Number(key), 0, 1, value])
  return {
    33550: Float64Array.of(...cell, 0),
    33922: Float64Array.of(0, 0, 0, 0, north, 0),
    34735: [1, 1, 0, entries.length / 4, ...entries],
  }
}

const bitsOf = (type: TiffType): number => Number(/\d+/.exec(type)?.[0])

function encode(values: ArrayLike<number>, type: TiffType, littleEndian: boolean): Uint8Array {
  const size = bitsOf(type) / 8
  const view = new DataView(new ArrayBuffer(values.length * size))
  const set = view[`set${type}`].bind(view)
  for (let at = 0; at < values.length; at++) set(at * size, values[at], littleEndian)
  return new Uint8Array(view.buffer)
}

function encodeRow(row: number[], stride: number, image: TiffImage, littleEndian: boolean): Uint8Array {
  const { type = 'Float32', bits, predictor } = image
  const step = (value: number, at: number, all: ArrayLike<number>): number =>
    value - (at < stride ? 0 : all[at - stride])
  if (bits) return packBits(row, bits)
  if (predictor !== 3) return encode(predictor === 2 ? row.map(step) : row, type, littleEndian)
  const bytes = encode(row, type, false)
  return bytes
    .map((_, at) => bytes[(at % row.length) * (bitsOf(type) / 8) + Math.floor(at / row.length)])
    .map(step)
}

async function encodeBlocks(image: TiffImage, littleEndian: boolean): Promise<Uint8Array[]> {
  const { width, height, samples, bands = 1, planar, tile, rowsPerStrip = height } = image
  const [across, down, stride] = [tile ?? width, tile ?? rowsPerStrip, planar ? 1 : bands]
  const blocks: Uint8Array[] = []
  for (let plane = 0; plane < bands / stride; plane++) {
    for (let top = 0; top < height; top += down) {
      for (let left = 0; left < width; left += across) {
        const rows = Array.from({ length: tile ?? Math.min(down, height - top) }, (_, y) =>
          Array.from(
            { length: across * stride },
            (_, at) =>
              samples[((top + y) * width + left + Math.floor(at / stride)) * bands + plane + (at % stride)] ??
              0,
          ),
        )
        const bytes = join(rows.map((row) => encodeRow(row, stride, image, littleEndian)))
        if (rows.every((row) => row.every((value) => value === image.sparse))) blocks.push(new Uint8Array(0))
        else blocks.push(image.deflate ? await compress(bytes) : bytes)
      }
    }
  }
  return blocks
}

function tagsOf(image: TiffImage, offsets: number[], lengths: number[]): Tags {
  const { width, height, type = 'Float32', bands = 1, tile } = image
  const layout: Tags = tile
    ? { 322: [tile], 323: [tile], 324: Uint32Array.from(offsets), 325: Uint32Array.from(lengths) }
    : { 278: [image.rowsPerStrip ?? height], 273: Uint32Array.from(offsets), 279: Uint32Array.from(lengths) }
  return {
    256: [width],
    257: [height],
    258: Array<number>(bands).fill(image.bits ?? bitsOf(type)),
    259: [image.deflate ? 8 : 1],
    262: [1],
    277: [bands],
    284: [image.planar ? 2 : 1],
    317: [image.predictor ?? 1],
    339: Array<number>(bands).fill('UIF'.indexOf(type[0]) + 1),
    ...layout,
    ...image.tags,
  }
}

/** A TIFF whose directories follow their pixels, as libtiff writes them. */
export async function writeTiff(
  images: TiffImage | TiffImage[],
  { littleEndian = true, big = false } = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const word = big ? 8 : 4
  const integer = (value: number, size: number): number[] =>
    Array.from(
      { length: size },
      (_, at) => Math.floor(value / 256 ** (littleEndian ? at : size - 1 - at)) % 256,
    )
  const parts: ArrayLike<number>[] = []
  let length = 0
  const append = (part: ArrayLike<number>): number => {
    parts.push(part)
    length += part.length
    return length - part.length
  }
  append([...(littleEndian ? [73, 73] : [77, 77]), ...integer(big ? 43 : 42, 2)])
  if (big) append([...integer(8, 2), 0, 0])
  let link = new Uint8Array(word)
  append(link)

  for (const image of [images].flat()) {
    const blocks = await encodeBlocks(image, littleEndian)
    const tags = tagsOf(
      image,
      blocks.map(append),
      blocks.map((block) => block.length),
    )
    const entries = Object.entries(tags).map(([tag, value]) => {
      const values = typeof value === 'string' ? new TextEncoder().encode(`${value}\0`) : value
      const [code, type]: [number, TiffType] =
        values instanceof Uint8Array
          ? [2, 'Uint8']
          : values instanceof Uint32Array
            ? [4, 'Uint32']
            : values instanceof Float64Array
              ? [12, 'Float64']
              : [3, 'Uint16']
      const bytes = encode(values, type, littleEndian)
      const field =
        bytes.length > word
          ? integer(append(bytes), word)
          : join([bytes, new Uint8Array(word - bytes.length)])
      return join([integer(Number(tag), 2), integer(code, 2), integer(values.length, word), field])
    })
    link.set(integer(append(join([integer(entries.length, big ? 8 : 2), ...entries])), word))
    link = new Uint8Array(word)
    append(link)
  }
  return join(parts)
}
