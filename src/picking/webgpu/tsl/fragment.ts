// What runs around a material's own fragment shader: it decides whether the fragment counts, and writes its id.
import { abs, clamp, cross, depth, dFdx, dFdy, Discard, expression, float, floatBitsToUint } from 'three/tsl'
import { Fn, int, ivec2, log2, Loop, max, normalize, packSnorm2x16, pow, select, step } from 'three/tsl'
import { uint, uvec4, vec2, vec4 } from 'three/tsl'
import type { Node, NodeMaterial } from 'three/webgpu'
import { MARKED, MARKS_WIDTH } from '../../samples/marks.ts'
import type { Variant } from '../variantOf.ts'
import { effectOf } from './blend.ts'
import { cellOf, hash, texelAt, toBytes, wordAt, type Uint } from './ids.ts'
import type { Builder } from './patchBuilder.ts'
import type { PickUniforms } from './PickUniforms.ts'
import { pickIds, pickRest, pickView } from './vertex.ts'

type Float = Node<'float'>

const fragCoord = Fn((builder) => expression((builder as Builder).getFragCoord(), 'vec2'))

/** The fragment's place in the target, as the GPU counts it. */
export const targetCoordinate = (): Node<'vec2'> => fragCoord() as Node as Node<'vec2'>

const cellCorner = (): Node<'ivec2'> =>
  ivec2(int(pickIds.w.bitAnd(uint(0xffff))), int(pickIds.w.shiftRight(uint(16))))

/** What the material's own nodes get for `screenCoordinate`: the pixel of the picture that is being picked. */
export function ownScreenCoordinate({ windowCorner }: PickUniforms, builder: Builder): Node {
  const inCell = targetCoordinate().sub(vec2(cellCorner()))
  return windowCorner.add(inCell.mul(vec2(1, builder.isFlipY() ? -1 : 1)))
}

function discardOutsideCell(pixel: Node<'ivec2'>, least: number, { cells }: PickUniforms): void {
  const isBefore = pixel.x.lessThan(int(least)).or(pixel.y.lessThan(int(least)))
  Discard(isBefore.or(pixel.x.greaterThanEqual(cells.x)).or(pixel.y.greaterThanEqual(cells.y)))
}

/** Runs first, to spare the material's shader. A quad that lost only some pixels would have no derivatives. */
export function discardDistantQuads(uniforms: PickUniforms): void {
  const quad = ivec2(targetCoordinate()).div(int(2)).mul(int(2))
  discardOutsideCell(quad.sub(cellCorner()).toVar(), -1, uniforms)
}

/** Discards a fragment that does not show. Returns how far it hides what lies behind it. */
function judge(color: Node<'vec4'>, { blend }: Variant, uniforms: PickUniforms): Float {
  const shown = clamp(color, 0, 1).toVar()
  const effect = (blend ? effectOf(blend, shown, uniforms.blendColor) : vec2(shown.a)).toVar()
  Discard(effect.x.lessThan(uniforms.leastStrength))
  return effect.y
}

function octahedral(normal: Node<'vec3'>): Node<'vec2'> {
  const n = normal.div(abs(normal.x).add(abs(normal.y)).add(abs(normal.z))).toVar()
  const folded = abs(n.yx)
    .oneMinus()
    .mul(step(vec2(0), n.xy).mul(2).sub(1))
  return select(n.z.greaterThanEqual(0), n.xy, folded)
}

/** The distance along the view axis for which a material's `depthNode` stands. */
function depthOfValue(value: Float, uniforms: PickUniforms, { renderer }: Builder, variant: Variant): Float {
  const { depthRange, depthMaps, unprojection } = uniforms
  if (renderer.logarithmicDepthBuffer && !variant.orthographic)
    return depthRange.x.mul(pow(depthRange.y.div(depthRange.x), value))
  const point = unprojection.mul(vec4(0, 0, value.mul(depthMaps.z).add(depthMaps.w), 1))
  return point.z.div(point.w).negate()
}

/** `key` runs from 0, which wins, to 1. */
function writeDepth(key: Float, { renderer }: Builder): void {
  ;(depth.assign(renderer.reversedDepthBuffer ? key.oneMinus() : key) as Node).toStack()
}

function discardFoundBefore(pixel: Node<'ivec2'>, uniforms: PickUniforms, builder: Builder): void {
  const { ledger, ledgerRows, excluded } = uniforms
  Loop(int(excluded), ({ i: pass }) => {
    const inTile = cellOf(uniforms, pickIds.x, pickIds.y, uint(pass)).add(pixel).toVar()
    const row = inTile.y.add(pass.mul(ledgerRows.x))
    // On WebGL, three turns a render target over when it is read.
    const found = texelAt(
      ledger,
      ivec2(inTile.x, builder.isFlipY() ? ledgerRows.y.sub(row).sub(int(1)) : row),
    )
    const who = found.toVar()
    Discard(who.x.equal(pickIds.x).and(who.y.equal(pickIds.y)))
  })
}

/** The _who_ and the _where_ texel of a ledger. */
function describeSample(
  pixel: Node<'ivec2'>,
  variant: Variant,
  uniforms: PickUniforms,
  builder: Builder,
): Node[] {
  const { keyRange, isPerspective, onTop } = uniforms
  const view = pickView.xyz.div(max(pickView.w, 1e-20)).toVar()
  const normal = cross(normalize(dFdx(view)), normalize(dFdy(view))).toVar()
  discardOutsideCell(pixel, 0, uniforms)
  discardFoundBefore(pixel, uniforms, builder)

  const ownDepth = (builder.material as NodeMaterial).depthNode as Float | null | undefined
  const distance = (
    ownDepth ? depthOfValue(float(ownDepth), uniforms, builder, variant) : view.z.negate()
  ).toVar()
  // The depth test must order units as the final sort does: what is on top, then the nearest.
  const scaled = select(isPerspective.equal(uint(1)), log2(max(distance, 1e-20)), distance)
  const key = clamp(scaled.sub(keyRange.x).div(keyRange.y), 0, 1)
  writeDepth(key.add(onTop.oneMinus()).mul(0.499), builder)

  const bits = (value: Float): Uint => floatBitsToUint(value) as Node as Uint
  const packedNormal = packSnorm2x16(octahedral(normal)) as Node as Uint
  return [
    uvec4(pickIds.x, pickIds.y, bits(distance), pickIds.z),
    uvec4(bits(pickRest.x), bits(pickRest.y), bits(pickRest.z), packedNormal),
  ]
}

function markOf(id: Uint, { marks, excluded }: PickUniforms): Uint {
  const word = wordAt(marks, MARKS_WIDTH, id.shiftRight(uint(4)))
  const mark = word.shiftRight(id.bitAnd(uint(15)).mul(uint(2))).bitAnd(uint(3))
  return mark.mul(uint(excluded.greaterThan(uint(0))))
}

/** For a target with several textures, all blended alike: a clear fragment leaves the others as they are. */
export function withBlankOutputs(color: Node, outputs: number): Node[] {
  return Array.from({ length: outputs }, (_, at) => (at === 0 ? color : vec4(0)))
}

/** Takes the material's colour, and gives what to write to each attachment. */
export function pickFragment(
  color: Node<'vec4'>,
  variant: Variant,
  uniforms: PickUniforms,
  builder: Builder,
): Node[] {
  const opacity = judge(color, variant, uniforms)
  if (variant.purpose === 'highlight') {
    Discard(uniforms.excluded.greaterThan(uint(0)).and(markOf(pickIds.x, uniforms).notEqual(uint(MARKED))))
    return withBlankOutputs(uniforms.color, variant.outputs ?? 1)
  }
  const pixel = ivec2(targetCoordinate()).sub(cellCorner()).toVar()
  if (variant.purpose === 'deep') return describeSample(pixel, variant, uniforms, builder)

  discardOutsideCell(pixel, 0, uniforms)
  const id = pickIds.x
  const mark = markOf(id, uniforms).toVar()
  // What was found makes way for what lies behind, unless it covers that. What was refused always does.
  const makesWay = mark.notEqual(uint(MARKED)).or(opacity.lessThan(uniforms.coveringOpacity))
  Discard(mark.notEqual(uint(0)).and(makesWay))
  if (variant.purpose === 'through') {
    // A stack of any height is then found in one pass, given as many pixels.
    const random = hash(id, uint(pixel.x), uint(pixel.y)).shiftRight(uint(10))
    writeDepth(float(random).div(8388608).add(0.25), builder)
  }
  return [toBytes(id)]
}
