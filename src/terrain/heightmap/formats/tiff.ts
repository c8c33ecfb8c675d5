import type { InputFile } from '../InputFile.ts'
import { checkSize, type Raster } from '../Raster.ts'
import type { Task } from '../Task.ts'
import { TiffBlocks } from './TiffBlocks.ts'
import { findMask, openDirectory, tagsOf } from './tiffDirectory.ts'
import { readGeoreference } from './tiffGeo.ts'

const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE] = [0, 1, 2, 3]
/** The orientations whose rows run from the right, and from the bottom. */
const [MIRRORED, UPSIDE_DOWN] = [
  [2, 3],
  [3, 4],
]

/** One channel of the raster: a band of an image, and the value of the blocks that a sparse file leaves out. */
interface Channel {
  blocks: TiffBlocks
  band: number
  absent: number
  /** Turns a stored sample into the channel's value. */
  lookUp?: ArrayLike<number>
}

/** Gives the channels of `count` pixels, interleaved, for each row of the block at `x`, `y`. */
async function openBlock(
  channels: Channel[],
  x: number,
  y: number,
  count: number,
): Promise<(row: number) => Promise<ArrayLike<number>>> {
  const planeOf = ({ blocks, band }: Channel): number => (blocks.interleaved === 1 ? band : 0)
  const sharesLast = channels.map(
    (channel, at) =>
      channel.blocks === channels[at - 1]?.blocks && planeOf(channel) === planeOf(channels[at - 1]),
  )
  const rows = await Promise.all(
    channels.map(async (channel, at) =>
      sharesLast[at] ? undefined : channel.blocks.open(x, y, planeOf(channel)),
    ),
  )
  const pixels = new Float64Array(count * channels.length)
  return async (row) => {
    let samples: ArrayLike<number> | undefined
    for (const [at, { blocks, band, absent, lookUp }] of channels.entries()) {
      if (!sharesLast[at]) samples = await rows[at]?.(row, count)
      const { interleaved } = blocks
      for (
        let to = at, from = band % interleaved;
        to < pixels.length;
        to += channels.length, from += interleaved
      ) {
        pixels[to] = !samples ? absent : lookUp ? lookUp[samples[from]] : samples[from]
      }
    }
    return pixels
  }
}

/** The first image at full size: its first band, or its colours if it is a picture. */
export async function openTiff(file: InputFile, task: Task): Promise<Raster> {
  const tiff = await task.decode('TIFF', () => openDirectory(file, task))
  const image = await task.decode('TIFF', () => tiff.getImage())
  const [width, height] = [image.getWidth(), image.getHeight()]
  checkSize(width, height, task)

  const tags = tagsOf(image)
  const photometric = tags.PhotometricInterpretation ?? BLACK_IS_ZERO
  if (photometric > PALETTE) {
    throw task.error('unsupported-format', 'is a YCbCr, CMYK or Lab picture. Save it as grey or RGB.')
  }
  const bytes = await file.readAll()
  const blocks = await task.decode('TIFF', () => new TiffBlocks(image, bytes, task))
  const geo = await task.decode('TIFF', () => readGeoreference(image, task))
  const { kind, bits } = blocks.type
  const white = kind === 'uint' && bits <= 16 ? 2 ** bits - 1 : undefined

  const bands = image.getSamplesPerPixel()
  const colourMap = photometric === PALETTE && !geo.present ? tags.ColorMap : undefined
  // GDAL may tag the three bytes of an RGB code as grey bands.
  const inColour = white !== undefined && bands >= 3 && (photometric === RGB || bits === 8)
  const measured = !inColour && (geo.present || white === undefined)
  const channelOf = (band: number, lookUp?: ArrayLike<number>): Channel => ({
    blocks,
    band,
    absent: NaN,
    lookUp,
  })
  let channels = inColour ? [0, 1, 2].map((band) => channelOf(band)) : [channelOf(0)]
  if (colourMap) channels = [0, 1, 2].map((at) => channelOf(0, colourMap.slice(at << bits, (at + 1) << bits)))
  if (photometric === WHITE_IS_ZERO && white && !measured) {
    channels = [
      channelOf(
        0,
        Uint16Array.from({ length: white + 1 }, (_, level) => white - level),
      ),
    ]
  }

  const extras = Array.from(tags.ExtraSamples ?? [])
  const alpha = extras.findIndex((meaning) => meaning !== 0)
  const maskImage = await task.decode('TIFF', () => findMask(tiff, image))
  const mask = maskImage && (await task.decode('TIFF', () => new TiffBlocks(maskImage, bytes, task)))
  if (mask?.width === blocks.width && mask.height === blocks.height)
    channels.push({ blocks: mask, band: 0, absent: 0 })
  else if (geo.present && alpha >= 0)
    channels.push({ blocks, band: bands - extras.length + alpha, absent: 0 })

  const orientation = Number(tags.Orientation)
  const mirrored = geo.cellSize ? geo.eastFirst : MIRRORED.includes(orientation)
  const upsideDown = geo.cellSize ? geo.southUp : UPSIDE_DOWN.includes(orientation)
  return {
    width,
    height,
    channels: channels.length,
    white: colourMap ? 65535 : white,
    measured,
    unitless: kind === 'float' && !geo.present,
    masked: channels.length % 2 === 0,
    noData: geo.noData,
    scale: geo.scale,
    offset: geo.offset,
    cellSize: geo.cellSize,
    async read(sink) {
      let done = 0
      for (let top = 0; top < height; top += blocks.height) {
        for (let left = 0; left < width; left += blocks.width) {
          const count = Math.min(blocks.width, width - left)
          const rowOf = await openBlock(channels, left, top, count)
          for (let y = top; y < Math.min(top + blocks.height, height); y++) {
            const cell = (upsideDown ? height - 1 - y : y) * width + (mirrored ? width - 1 - left : left)
            sink(await rowOf(y - top), cell, mirrored ? -1 : 1)
            done += count
            await task.pause(done / (width * height))
          }
        }
      }
    },
  }
}
