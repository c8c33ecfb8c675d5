// Which fragments of a draw count, and which hide others. Every back end goes by these.
import {
  AddEquation,
  AdditiveBlending,
  CustomBlending,
  DstColorFactor,
  KeepStencilOp,
  MultiplyBlending,
  NoBlending,
  NormalBlending,
  OneFactor,
  OneMinusSrcAlphaFactor,
  OneMinusSrcColorFactor,
  SrcAlphaFactor,
  SubtractiveBlending,
  ZeroFactor,
  type Material,
} from 'three'
import type { Draw } from '../candidates/Draw.ts'

const LEAST_STRENGTH = 0.01
const COVERING_OPACITY = 0.99
/** Limits that every fragment reaches, and that none does. */
export const ALWAYS = -1e30
export const NEVER = 2

/** How a fragment's colour is mixed with what lies behind it, in three's constants. */
export type Blend = [source: number, destination: number, equation: number]

/** Undefined where alpha alone tells how much of a fragment shows. */
export function blendOf(material: Material): Blend | undefined {
  const source = material.premultipliedAlpha ? OneFactor : SrcAlphaFactor
  switch (material.blending) {
    case NormalBlending:
      return material.transparent && source === OneFactor
        ? [source, OneMinusSrcAlphaFactor, AddEquation]
        : undefined
    case AdditiveBlending:
      return [source, OneFactor, AddEquation]
    case SubtractiveBlending:
      return [ZeroFactor, OneMinusSrcColorFactor, AddEquation]
    case MultiplyBlending:
      return [DstColorFactor, OneMinusSrcAlphaFactor, AddEquation]
    case CustomBlending:
      return [material.blendSrc, material.blendDst, material.blendEquation]
    default:
      return undefined
  }
}

function isBlended(material: Material): boolean {
  return material.blending === NormalBlending ? material.transparent : material.blending !== NoBlending
}

/** A fragment that changes the picture by less than this is not hit. */
export function leastStrength({ material, hitArea }: Draw): number {
  return (isBlended(material) || material.alphaToCoverage) && !hitArea ? LEAST_STRENGTH : ALWAYS
}

/** A fragment that is less opaque than this lets what lies behind it show. */
export function coveringOpacity({ material, hitArea }: Draw): number {
  const { transmission = 0 } = material as Material & { transmission?: number }
  if (hitArea || transmission > 0) return NEVER
  return isBlended(material) ? COVERING_OPACITY : ALWAYS
}

export function writesStencil(material: Material): boolean {
  const { stencilWrite, stencilFail, stencilZFail, stencilZPass } = material
  return stencilWrite && [stencilFail, stencilZFail, stencilZPass].some((op) => op !== KeepStencilOp)
}
