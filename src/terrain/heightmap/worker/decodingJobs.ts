import type { DecodeOptions, Decoder, Raster } from '../decode/Raster.ts'
import { toHeights, type HeightOptions, type Heights } from '../decode/toHeights.ts'
import type { Job } from './messages.ts'

export type DecodingJobs = {
  /** The samples as stored. */
  raster: Job<DecodeOptions, Raster>
  heights: Job<DecodeOptions & HeightOptions, Heights>
}

export const decodingJobs = (decode: Decoder): DecodingJobs => ({
  raster: (options, file, load) => decode(file, options, load),
  heights: async (options, file, load) =>
    load.run(toHeights(await decode(file, options, load), options, load)),
})
