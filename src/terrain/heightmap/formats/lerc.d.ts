// The package has no types of its own.
declare module 'lerc' {
  interface PixelBlock {
    pixels: (ArrayLike<number> & { buffer: ArrayBuffer })[]
    /** 0 where a pixel has no data. */
    mask?: Uint8Array | null
    /** Values to a pixel. */
    dimCount: number
  }
  const lerc: {
    decode(block: ArrayBufferLike, options: { returnPixelInterleavedDims: boolean }): PixelBlock
  }
  export default lerc
}
