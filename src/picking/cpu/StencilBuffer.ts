import {
  DecrementStencilOp,
  DecrementWrapStencilOp,
  IncrementStencilOp,
  IncrementWrapStencilOp,
  InvertStencilOp,
  NeverStencilFunc,
  ReplaceStencilOp,
  ZeroStencilOp,
  type Material,
  type StencilOp,
} from 'three'

function afterOp(op: StencilOp, value: number, reference: number): number {
  switch (op) {
    case ZeroStencilOp:
      return 0
    case ReplaceStencilOp:
      return reference
    case IncrementStencilOp:
      return Math.min(value + 1, 255)
    case DecrementStencilOp:
      return Math.max(value - 1, 0)
    case IncrementWrapStencilOp:
      return value + 1
    case DecrementWrapStencilOp:
      return value - 1
    case InvertStencilOp:
      return ~value
    default:
      return value
  }
}

/** Eight bits for each pixel of a window, by its place row by row. */
export class StencilBuffer {
  private readonly values: Uint8Array

  constructor(pixels: number) {
    this.values = new Uint8Array(pixels)
  }

  passes(pixel: number, { stencilFunc, stencilRef, stencilFuncMask }: Material): boolean {
    const [reference, value] = [stencilRef & stencilFuncMask, this.values[pixel] & stencilFuncMask]
    // Counted from "never", a function's three bits allow "less", "equal" and "greater".
    const outcome = reference < value ? 1 : reference === value ? 2 : 4
    return ((stencilFunc - NeverStencilFunc) & outcome) !== 0
  }

  write(pixel: number, material: Material, passesDepth: boolean): void {
    const { stencilFail, stencilZFail, stencilZPass, stencilRef, stencilWriteMask } = material
    const ifPassed = passesDepth ? stencilZPass : stencilZFail
    const value = this.values[pixel]
    const written = afterOp(this.passes(pixel, material) ? ifPassed : stencilFail, value, stencilRef)
    this.values[pixel] = (value & ~stencilWriteMask) | (written & stencilWriteMask)
  }
}
