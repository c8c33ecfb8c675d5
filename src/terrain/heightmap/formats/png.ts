import type { InputFile } from '../InputFile.ts'
import { checkSize, type Raster } from '../Raster.ts'
import type { Task } from '../Task.ts'
import { Inflater } from './Inflater.ts'
import { rowBytesOf, unfilterBand, type PngLayout } from './pngBand.ts'
import { viewOf } from './samples.ts'

const INDEXED = 3
/** The channels and the bit depths of each colour type. */
const COLOUR_TYPES: Record<number, [number, number[]] | undefined> = {
  0: [1, [1, 2, 4, 8, 16]],
  2: [3, [8, 16]],
  3: [1, [1, 2, 4, 8]],
  4: [2, [8, 16]],
  6: [4, [8, 16]],
}
/** The first column and row of each pass, and its steps across and down. */
const PLAIN = [[0, 0, 1, 1]]
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]
const BAND_BYTES = 2 ** 18
/** Deflate cannot shrink data more than this. */
const BEST_COMPRESSION = 1032

interface Chunks {
  data: Uint8Array[]
  palette?: Uint8Array
  transparency?: Uint8Array
}

function findChunks(bytes: Uint8Array, task: Task): Chunks {
  const view = viewOf(bytes)
  const chunks: Chunks = { data: [] }
  for (let at = 8; at + 12 <= bytes.length; at += view.getUint32(at) + 12) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8))
    const body = bytes.subarray(at + 8, at + 8 + view.getUint32(at))
    if (type === 'IDAT') chunks.data.push(body)
    else if (type === 'PLTE') chunks.palette = body
    else if (type === 'tRNS') chunks.transparency = body
    else if (type === 'IEND') return chunks
  }
  throw task.truncated(`the PNG breaks off after ${bytes.length} bytes`)
}

type Expand = (samples: ArrayLike<number>) => ArrayLike<number>

function indexToRgba({ palette = new Uint8Array(0), transparency }: Chunks, task: Task): Expand {
  return (indices) => {
    const rgba = new Uint8Array(indices.length * 4)
    for (let at = 0; at < indices.length; at++) {
      const index = indices[at]
      if (index * 3 >= palette.length)
        throw task.error('invalid-file', `is corrupt: its palette lacks entry ${index}.`)
      for (let channel = 0; channel < 3; channel++) rgba[at * 4 + channel] = palette[index * 3 + channel]
      rgba[at * 4 + 3] = transparency?.[index] ?? 255
    }
    return rgba
  }
}

/** Adds an alpha channel that is 0 where a pixel has the colour that the file names as transparent. */
function keyToAlpha(key: DataView, channels: number, white: number): Expand {
  return (samples) => {
    const pixels = new Uint16Array((samples.length / channels) * (channels + 1))
    for (let from = 0, to = 0; from < samples.length; to++) {
      let alpha = 0
      for (let channel = 0; channel < channels; channel++) {
        if (samples[from] !== key.getUint16(channel * 2)) alpha = white
        pixels[to++] = samples[from++]
      }
      pixels[to] = alpha
    }
    return pixels
  }
}

/** Gives the stored samples: gamma and colour profiles describe pictures, not heights or ids. */
export async function openPng(file: InputFile, task: Task): Promise<Raster> {
  const header = await file.read(0, 29)
  if (header.length < 29) throw task.truncated('its PNG header is incomplete')
  const [width, height] = [16, 20].map((at) => viewOf(header).getUint32(at))
  const [depth, colourType, , , interlace] = header.subarray(24)
  const [channels, depths] = COLOUR_TYPES[colourType] ?? [0, []]
  if (!depths.includes(depth) || interlace > 1) throw task.error('invalid-file', 'has a corrupt PNG header.')
  checkSize(width, height, task)

  const [bytes, { decode }] = [await file.readAll(), await import('fast-png')]
  const chunks = findChunks(bytes, task)
  const compressed = chunks.data.reduce((sum, chunk) => sum + chunk.length, 0)
  if (compressed * BEST_COMPRESSION < (width * height * channels * depth) / 8) {
    throw task.truncated(`${compressed} bytes cannot hold ${width} × ${height} pixels`)
  }

  const indexed = colourType === INDEXED
  const white = indexed ? 255 : 2 ** depth - 1
  const key =
    !indexed && channels % 2 === 1 && chunks.transparency?.length === channels * 2 && chunks.transparency
  const expand = indexed ? indexToRgba(chunks, task) : key && keyToAlpha(viewOf(key), channels, white)

  return {
    width,
    height,
    channels: indexed ? 4 : channels + (key ? 1 : 0),
    white,
    masked: Boolean(expand),
    async read(sink) {
      const inflater = new Inflater(chunks.data)
      let done = 0
      for (const [left, top, across, down] of interlace ? ADAM7 : PLAIN) {
        const layout: PngLayout = { width: Math.ceil((width - left) / across), depth, colourType, channels }
        const stride = rowBytesOf(layout) + 1
        let above: ArrayLike<number> = new Uint8Array(stride - 1)
        for (let y = top; y < height && layout.width > 0;) {
          const count = Math.min(Math.ceil(BAND_BYTES / stride), Math.ceil((height - y) / down))
          const band = await task.decode('PNG', async () =>
            unfilterBand(await inflater.take(count * stride), above, layout, decode),
          )
          for (const row of band.rows) {
            sink(expand ? expand(row) : row, y * width + left, across)
            y += down
          }
          above = band.last
          done += count * layout.width
          await task.pause(done / (width * height))
        }
      }
      await task.decode('PNG', () => inflater.finish())
    },
  }
}
