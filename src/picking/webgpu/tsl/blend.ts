// What a blend function makes of a fragment, so that a pick can tell whether it shows.
import {
  ConstantAlphaFactor,
  ConstantColorFactor,
  DstAlphaFactor,
  DstColorFactor,
  MaxEquation,
  MinEquation,
  OneFactor,
  OneMinusConstantAlphaFactor,
  OneMinusConstantColorFactor,
  OneMinusDstColorFactor,
  OneMinusSrcAlphaFactor,
  OneMinusSrcColorFactor,
  ReverseSubtractEquation,
  SrcAlphaFactor,
  SrcColorFactor,
  SubtractEquation,
} from 'three'
import { abs, max, min, vec2, vec3 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import type { Blend } from '../../samples/drawRules.ts'

type Rgb = Node<'vec3'>
type Rgba = Node<'vec4'>

/** sRGB's slope near black. Blending happens before that encoding, which makes a faint light this much stronger. */
const SLOPE_AT_BLACK = 12.92

/** What lies behind is taken to be opaque. */
function factorOf(factor: number, source: Rgba, behind: number, constant: Rgba): Rgb {
  const factors: Record<number, Rgb> = {
    [OneFactor]: vec3(1),
    [DstAlphaFactor]: vec3(1),
    [SrcColorFactor]: source.rgb,
    [OneMinusSrcColorFactor]: source.rgb.oneMinus(),
    [SrcAlphaFactor]: vec3(source.a),
    [OneMinusSrcAlphaFactor]: vec3(source.a.oneMinus()),
    [DstColorFactor]: vec3(behind),
    [OneMinusDstColorFactor]: vec3(1 - behind),
    [ConstantColorFactor]: constant.rgb,
    [OneMinusConstantColorFactor]: constant.rgb.oneMinus(),
    [ConstantAlphaFactor]: vec3(constant.a),
    [OneMinusConstantAlphaFactor]: vec3(constant.a.oneMinus()),
  }
  return factors[factor] ?? vec3(0)
}

function over([ofSource, ofBehind, equation]: Blend, source: Rgba, behind: number, constant: Rgba): Rgb {
  if (equation === MinEquation) return min(source.rgb, vec3(behind))
  if (equation === MaxEquation) return max(source.rgb, vec3(behind))
  const own = source.rgb.mul(factorOf(ofSource, source, behind, constant))
  const kept = factorOf(ofBehind, source, behind, constant).mul(behind)
  if (equation === SubtractEquation) return own.sub(kept)
  return equation === ReverseSubtractEquation ? kept.sub(own) : kept.add(own)
}

const greatest = (color: Rgb): Node<'float'> => max(color.r, max(color.g, color.b))

/** How far the fragment changes black or white behind it, and how far it makes the two alike. */
export function effectOf(blend: Blend, source: Rgba, constant: Rgba): Node<'vec2'> {
  const [overBlack, overWhite] = [0, 1].map((behind) => over(blend, source, behind, constant).toVar())
  const change = max(abs(overBlack).mul(SLOPE_AT_BLACK), abs(overWhite.sub(1)))
  return vec2(greatest(change), greatest(abs(overWhite.sub(overBlack))).oneMinus())
}
