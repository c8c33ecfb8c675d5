import { convertIndexedToRgb, decode, type DecodedPng } from 'fast-png'
import { checkSize, type Decoder, type Raster } from '../decode/Raster.ts'
import { readAll, viewOf } from '../input/ByteSource.ts'
import { decodeInterlacedBits, unpackBits } from './pngBits.ts'
import { checkedChunks } from './pngChunks.ts'

const HEADER_BYTES = 29
const INDEXED = 3
/** Deflate cannot shrink data more than this. */
const BEST_COMPRESSION = 1032

/** 0 where a pixel has the one colour that the file names as transparent. */
function maskOf({ data, channels, transparency }: DecodedPng): Uint8Array | undefined {
  if (transparency?.length !== channels) return undefined
  const mask = new Uint8Array(data.length / channels)
  for (let at = 0; at < data.length; at++) {
    if (data[at] !== transparency[at % channels]) mask[Math.floor(at / channels)] = 1
  }
  return mask
}

function toRaster(png: DecodedPng, isIndexed: boolean, depth: number): Raster {
  const { width, height, channels, data } = png
  if (!isIndexed) return { width, height, channels, samples: data, mask: maskOf(png), white: 2 ** depth - 1 }
  const samples = convertIndexedToRgb(png)
  return { width, height, channels: samples.length / (width * height), samples, white: 255 }
}

/** Gives the stored samples: gamma and colour profiles describe pictures, not heights or ids. */
export const decodePng: Decoder = async (file, options, load) => {
  const header = await file.read(0, HEADER_BYTES)
  if (header.length < HEADER_BYTES) throw load.truncated('its PNG header is incomplete')
  const [width, height] = [16, 20].map((at) => viewOf(header).getUint32(at))
  const [depth, colourType, , , interlaced] = header.subarray(24)
  checkSize(width, height, options, load)

  const bytes = await readAll(file, load)
  if (bytes.length * BEST_COMPRESSION < (width * height * depth) / 8) {
    throw load.truncated(`${bytes.length} bytes cannot hold ${width} × ${height} pixels`)
  }
  return load.decode('PNG', () => {
    for (const type of ['IHDR', 'PLTE', 'IDAT']) checkedChunks(bytes, type)
    if (depth < 8 && interlaced) {
      return toRaster(decodeInterlacedBits(bytes, width, height, depth), colourType === INDEXED, depth)
    }
    const png = decode(bytes)
    const unpacked: DecodedPng =
      depth < 8 ? { ...png, depth: 8, data: unpackBits(png.data, width, height, depth) } : png
    return toRaster(unpacked, colourType === INDEXED, depth)
  })
}
