// What the render targets and buffers of both GPU back ends have in common.
import { MathUtils, NearestFilter, RGBAIntegerFormat, UnsignedIntType } from 'three'
import type { RenderTarget, RenderTargetOptions } from 'three'

/** The most texels in a ledger: 64 MB. */
export const LARGEST_LEDGER = 2 ** 22

/** Scratch buffers beyond this many bytes are freed, and not kept for the next pick. */
export const MOST_KEPT_BYTES = 1 << 22

/** Tone mapping, colour spaces and blending cannot touch integer texels. */
export const WORDS: RenderTargetOptions = {
  format: RGBAIntegerFormat,
  type: UnsignedIntType,
  minFilter: NearestFilter,
  magFilter: NearestFilter,
}

/** Keeps the target unless it is too small, or so much too large that it wastes memory. */
export function grow(target: RenderTarget, width: number, height: number): void {
  const [wide, high] = [width, height].map((side) =>
    side > 256 ? Math.ceil(side / 256) * 256 : MathUtils.ceilPowerOfTwo(side),
  )
  if (target.width * target.height > Math.max(2 ** 20, 16 * wide * high)) target.setSize(wide, high)
  else if (target.width < width || target.height < height) {
    target.setSize(Math.max(wide, target.width), Math.max(high, target.height))
  }
}
