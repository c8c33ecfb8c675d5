import type { InputFile } from '../InputFile.ts'
import { checkSize, type Raster } from '../Raster.ts'
import type { Task } from '../Task.ts'
import { viewOf } from './samples.ts'

const BAND_PIXELS = 2 ** 18
/** Lossy compression moves the channels of a grey apart by a level or two. */
const TINT = 4

/** Both formats hold 8 bits a channel, so a canvas loses nothing once colour management is off. */
async function openImage(bytes: Uint8Array, format: string, task: Task, isWhole = true): Promise<Raster> {
  if (typeof createImageBitmap === 'undefined') {
    throw task.error('unsupported-format', `is a ${format}, which only a browser decodes. Convert it to PNG.`)
  }
  // Firefox decodes a cut JPEG without complaint, and makes up the rest.
  if (!isWhole) throw task.truncated(`its ${format} data has no end`)
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>])
  const bitmap = await task.decode(format, () =>
    createImageBitmap(blob, { colorSpaceConversion: 'none', premultiplyAlpha: 'none' }),
  )
  const { width, height } = bitmap
  return {
    width,
    height,
    channels: 4,
    white: 255,
    tint: TINT,
    async read(sink) {
      try {
        const rows = Math.min(height, Math.ceil(BAND_PIXELS / width))
        const context = new OffscreenCanvas(width, rows).getContext('2d', { willReadFrequently: true })!
        context.globalCompositeOperation = 'copy'
        for (let top = 0; top < height; top += rows) {
          await task.pause(top / height)
          context.drawImage(bitmap, 0, -top)
          sink(context.getImageData(0, 0, width, Math.min(rows, height - top)).data, top * width, 1)
        }
      } finally {
        bitmap.close()
      }
    },
  }
}

/** Looks only past `frame`, since a thumbnail before it has an end of its own. Other data may follow the end. */
function hasEndMarker(bytes: Uint8Array, frame: number): boolean {
  for (let at = bytes.length - 2; at > frame; at--)
    if (bytes[at] === 0xff && bytes[at + 1] === 0xd9) return true
  return false
}

export async function openJpeg(file: InputFile, task: Task): Promise<Raster> {
  for (let at = 2; ;) {
    const segment = viewOf(await file.read(at, 9))
    if (segment.byteLength < 9 || segment.getUint8(0) !== 0xff)
      throw task.truncated('its JPEG header is incomplete')
    const marker = segment.getUint8(1)
    // The markers from C0 to CF begin a frame, save three that hold tables.
    if (marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker)) {
      checkSize(segment.getUint16(7), segment.getUint16(5), task)
      const bytes = await file.readAll()
      return openImage(bytes, 'JPEG', task, hasEndMarker(bytes, at))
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

export async function openWebp(file: InputFile, task: Task): Promise<Raster> {
  const header = viewOf(await file.read(0, 30))
  checkSize(...(await task.decode('WebP', () => webpSize(header))), task)
  const bytes = await file.readAll()
  const length = header.getUint32(4, true) + 8
  if (bytes.length < length) throw task.truncated(`it has ${bytes.length} of ${length} bytes`)
  return openImage(bytes, 'WebP', task)
}
