import { encode } from 'fast-png'
import type { Decoder } from '../decode/Raster.ts'
import { decodeAsc } from '../formats/asc.ts'
import { decodeJpeg, decodeWebp } from '../formats/browserImage.ts'
import { decodeHgt, decodeRaw } from '../formats/headerless.ts'
import { decodePng } from '../formats/png.ts'
import { readAll, type Bytes } from '../input/ByteSource.ts'
import { decodingJobs } from './decodingJobs.ts'
import type { Job } from './messages.ts'

const DECODERS: Record<string, Decoder> = {
  png: decodePng,
  hgt: decodeHgt,
  asc: decodeAsc,
  raw: decodeRaw,
  jpeg: decodeJpeg,
  webp: decodeWebp,
}

/** Makes a PNG of a file of 16-bit samples. */
const encodePng: Job<{ width: number; height: number; channels: number }, { bytes: Bytes }> = async (
  layout,
  file,
  load,
) => {
  const data = new Uint16Array((await readAll(file, load)).buffer)
  return { bytes: encode({ ...layout, data, depth: 16 }).slice() }
}

export const jobs = {
  ...decodingJobs((file, options, load) => DECODERS[options.format](file, options, load)),
  encodePng,
}
