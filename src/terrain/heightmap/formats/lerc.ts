// @ts-expect-error The package has no types of its own.
import lerc from 'lerc'

interface PixelBlock {
  pixels: (ArrayLike<number> & { buffer: ArrayBuffer })[]
  /** 0 where a pixel has no data. */
  mask?: Uint8Array | null
  /** Values to a pixel. */
  dimCount: number
}

export const decodeLerc = (block: ArrayBufferLike): PixelBlock =>
  lerc.decode(block, { returnPixelInterleavedDims: true })
