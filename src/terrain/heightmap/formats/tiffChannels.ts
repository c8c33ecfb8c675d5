import type { GeoTIFFImage } from 'geotiff'
import type { TiffBlocks } from './TiffBlocks.ts'
import { tagsOf } from './tiffDirectory.ts'
import type { Georeference } from './tiffGeo.ts'

const [WHITE_IS_ZERO, RGB, PALETTE] = [0, 2, 3]

/** One channel of the raster: a band of an image, and the value of the blocks that a sparse file leaves out. */
export interface Channel {
  blocks: TiffBlocks
  band: number
  absent: number
  /** Turns a stored sample into the channel's value. */
  lookUp?: ArrayLike<number>
}

/** Gives the channels of `count` pixels, interleaved, for each row of the block at `x`, `y`. */
export async function openBlock(
  channels: Channel[],
  x: number,
  y: number,
  count: number,
): Promise<(row: number) => Promise<Float64Array>> {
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

/** Which bands to read, and what they hold: the first band, or the colours of a picture, then any alpha. */
export function chooseChannels(
  image: GeoTIFFImage,
  blocks: TiffBlocks,
  geo: Georeference,
): { channels: Channel[]; white: number | undefined; measured: boolean } {
  const {
    PhotometricInterpretation: photometric,
    ColorMap: colourMap,
    ExtraSamples: extras = [],
  } = tagsOf(image)
  const { kind, bits } = blocks.type
  const bands = image.getSamplesPerPixel()
  const white = kind === 'uint' && bits <= 16 ? 2 ** bits - 1 : undefined
  const absent = geo.noData === undefined ? 0 : NaN
  const channelOf = (band: number, lookUp?: ArrayLike<number>): Channel => ({ blocks, band, absent, lookUp })

  const alphaAt = Array.from(extras).findIndex((meaning) => meaning !== 0)
  const alpha =
    geo.present && alphaAt >= 0 ? [{ blocks, band: bands - extras.length + alphaAt, absent: 0 }] : []
  // GDAL may tag the three bytes of an RGB code as grey bands.
  if (white && bands >= 3 && (photometric === RGB || bits === 8)) {
    return { channels: [...[0, 1, 2].map((band) => channelOf(band)), ...alpha], white, measured: false }
  }
  if (geo.present || !white) return { channels: [channelOf(0), ...alpha], white, measured: true }
  if (photometric === PALETTE && colourMap) {
    const channels = [0, 1, 2].map((at) => channelOf(0, colourMap.slice(at << bits, (at + 1) << bits)))
    return { channels, white: 65535, measured: false }
  }
  const inverse =
    photometric === WHITE_IS_ZERO ? Uint16Array.from({ length: white + 1 }, (_, at) => white - at) : undefined
  return { channels: [channelOf(0, inverse)], white, measured: false }
}
