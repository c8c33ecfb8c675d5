import { checkSize, type Decoder, type Raster } from '../decode/Raster.ts'
import { readAll, viewOf, type Bytes } from '../input/ByteSource.ts'
import type { Load } from '../Load.ts'

/** iOS limits the area of a canvas. */
const BAND_PIXELS = 2 ** 20
/** Lossy compression moves the channels of a grey apart by a level or two. */
const TINT = 4

/** Some browsers add noise to a canvas against fingerprinting. That is small beside JPEG's own. */
function readThroughCanvas(bitmap: ImageBitmap): Uint8Array {
  const { width, height } = bitmap
  const pixels = new Uint8Array(width * height * 4)
  const rows = Math.min(height, Math.ceil(BAND_PIXELS / width))
  const context = new OffscreenCanvas(width, rows).getContext('2d', { willReadFrequently: true })!
  for (let top = 0; top < height; top += rows) {
    context.drawImage(bitmap, 0, -top)
    pixels.set(context.getImageData(0, 0, width, Math.min(rows, height - top)).data, top * width * 4)
  }
  return pixels
}

/** The exact bytes: in an RGB code, noise of one level of red is 6,554 m. */
async function readThroughFrame(bitmap: ImageBitmap): Promise<Uint8Array> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 })
  try {
    const format = String(frame.format)
    if (!/^(RGB|BGR)[AX]$/.test(format)) throw new Error(`the browser decodes it to ${format}`)
    const pixels = new Uint8Array(bitmap.width * bitmap.height * 4)
    await frame.copyTo(pixels)
    const [red, blue] = format.startsWith('BGR') ? [2, 0] : [0, 2]
    const isOpaque = format.endsWith('X')
    for (let at = 0; at < pixels.length; at += 4) {
      const [r, b] = [pixels[at + red], pixels[at + blue]]
      pixels[at] = r
      pixels[at + 2] = b
      if (isOpaque) pixels[at + 3] = 255
    }
    return pixels
  } finally {
    frame.close()
  }
}

async function decodeImage(bytes: Bytes, format: 'JPEG' | 'WebP', load: Load): Promise<Raster> {
  return load.decode(format, async () => {
    const settings = { colorSpaceConversion: 'none', premultiplyAlpha: 'none' } as const
    const bitmap = await createImageBitmap(new Blob([bytes]), settings)
    try {
      const samples = format === 'JPEG' ? readThroughCanvas(bitmap) : await readThroughFrame(bitmap)
      return { width: bitmap.width, height: bitmap.height, channels: 4, samples, white: 255, tint: TINT }
    } finally {
      bitmap.close()
    }
  })
}

/** Looks only past `frame`, since a thumbnail before it has an end of its own. Other data may follow the end. */
function hasEndMarker(bytes: Uint8Array, frame: number): boolean {
  for (let at = bytes.length - 2; at > frame; at--)
    if (bytes[at] === 0xff && bytes[at + 1] === 0xd9) return true
  return false
}

export const decodeJpeg: Decoder = async (file, options, load) => {
  for (let at = 2; ;) {
    const segment = viewOf(await file.read(at, 9))
    if (segment.byteLength < 9 || segment.getUint8(0) !== 0xff)
      throw load.truncated('its JPEG header is incomplete')
    const marker = segment.getUint8(1)
    // The markers from C0 to CF begin a frame, save three that hold tables.
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) {
      checkSize(segment.getUint16(7), segment.getUint16(5), options, load)
      if (typeof createImageBitmap === 'undefined') {
        throw load.error('unsupported-format', 'is a JPEG, which only a browser decodes. Convert it to PNG.')
      }
      const bytes = await readAll(file, load)
      // Firefox decodes a cut JPEG without complaint, and makes up the rest.
      if (!hasEndMarker(bytes, at)) throw load.truncated('its JPEG data has no end')
      return decodeImage(bytes, 'JPEG', load)
    }
    at += marker === 0xff ? 1 : 2 + segment.getUint16(2)
  }
}

function webpSize(header: DataView): [number, number] {
  const bitsAt = (offset: number, shift: number, count: number): number =>
    (header.getUint32(offset, true) >>> shift) % 2 ** count
  const variant = String.fromCharCode(header.getUint8(15))
  if (variant === 'X') return [bitsAt(24, 0, 24) + 1, bitsAt(26, 8, 24) + 1]
  if (variant === 'L') return [bitsAt(21, 0, 14) + 1, bitsAt(21, 14, 14) + 1]
  return [bitsAt(26, 0, 14), bitsAt(26, 16, 14)]
}

export const decodeWebp: Decoder = async (file, options, load) => {
  const header = viewOf(await file.read(0, 30))
  checkSize(...(await load.decode('WebP', () => webpSize(header))), options, load)
  if (typeof VideoFrame === 'undefined') {
    const problem = 'is a WebP, which only a browser with WebCodecs decodes exactly. Convert it to PNG.'
    throw load.error('unsupported-format', problem)
  }
  const bytes = await readAll(file, load)
  const length = header.getUint32(4, true) + 8
  if (bytes.length < length) throw load.truncated(`it has ${bytes.length} of ${length} bytes`)
  return decodeImage(bytes, 'WebP', load)
}
