// The fixed-function state and the alpha limits with which a draw is picked.
import {
  AdditiveBlending,
  KeepStencilOp,
  LessEqualDepth,
  NoBlending,
  NormalBlending,
  CustomBlending,
  SrcAlphaFactor,
  OneFactor,
  OneMinusSrcAlphaFactor,
  AddEquation,
  type Material,
  type StencilOp,
} from 'three'
import type { Draw } from '../draw.ts'
import { offsetInFrontOf } from '../polygonOffset.ts'
import type { Purpose } from './shaders.ts'

const LEAST_ALPHA = 0.01
const COVERING_ALPHA = 0.99
/** Limits that every fragment reaches, and that none does. */
export const ANY_ALPHA = -1e30
export const NO_ALPHA = 2

/** Fragments with less alpha are not hit. */
export function leastAlpha({ material: { transparent, blending, alphaToCoverage }, hitArea }: Draw): number {
  return (transparent || alphaToCoverage || blending === AdditiveBlending) && !hitArea
    ? LEAST_ALPHA
    : ANY_ALPHA
}

/** Fragments with less alpha let what lies behind them show. */
export function coveringAlpha({ material, hitArea }: Draw): number {
  const { transmission = 0, blending } = material as Material & { transmission?: number }
  if (hitArea || transmission > 0 || (blending !== NormalBlending && blending !== NoBlending)) return NO_ALPHA
  return material.transparent && blending === NormalBlending ? COVERING_ALPHA : ANY_ALPHA
}

export function writesStencil(material: Material): boolean {
  const { stencilWrite, stencilFail, stencilZFail, stencilZPass } = material
  return stencilWrite && [stencilFail, stencilZFail, stencilZPass].some((op) => op !== KeepStencilOp)
}

const OVER = {
  blending: CustomBlending,
  blendEquation: AddEquation,
  blendEquationAlpha: AddEquation,
  blendSrc: SrcAlphaFactor,
  blendDst: OneMinusSrcAlphaFactor,
  blendSrcAlpha: OneFactor,
  blendDstAlpha: OneMinusSrcAlphaFactor,
  depthWrite: false,
}

/**
 * A draw that changes the stencil buffer is made twice: once for its id, and then as a `mask`. Excluding it
 * from a later pass must not take away what it did to the stencil. A highlight's first pass shows through
 * what covers it, and its second does not.
 */
export function stateFor(
  draw: Draw,
  purpose: Purpose,
  mask: boolean,
  { hasStencil, reversedDepth }: { hasStencil: boolean; reversedDepth: boolean },
  pass: number,
): Partial<Material> {
  const { material, pickable } = draw
  const asDrawn = purpose === 'visible'
  const op = (own: StencilOp): StencilOp => (mask ? own : KeepStencilOp)
  return {
    blending: NoBlending,
    colorWrite: pickable && !mask,
    depthTest: asDrawn ? material.depthTest : !mask,
    depthWrite: !mask && (!asDrawn || material.depthWrite),
    depthFunc: asDrawn ? material.depthFunc : LessEqualDepth,
    polygonOffset: asDrawn && material.polygonOffset,
    stencilWrite: material.stencilWrite && hasStencil,
    stencilFail: op(material.stencilFail),
    stencilZFail: op(material.stencilZFail),
    stencilZPass: op(material.stencilZPass),
    ...(purpose === 'highlight' && {
      ...OVER,
      depthTest: material.depthTest && pass > 1,
      ...offsetInFrontOf(material, reversedDepth),
    }),
  }
}
