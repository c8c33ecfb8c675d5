// The twin of ../../webgl/glsl/rules.ts, and so of ground/gradient.ts, rules/noise.ts and `ruleAt` in sample.ts.
import { all, Break, clamp, float, floatBitsToUint, Fn, If, int, ivec2, Loop, select } from 'three/tsl'
import { uint, uintBitsToFloat, vec2, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import { TABLE_WIDTH } from '../../../rules/ruleTable.ts'
import { groundAt } from './grid.ts'
import { inputs, recordAt, type Float, type Vec2, type Vec3, type Vec4 } from './inputs.ts'

type Int = Node<'int'>
type Uint = Node<'uint'>

const { terrainJitter, terrainNoiseSeed, terrainPerTwoCells } = inputs

/** A compiler may fuse or reorder float operations, which changes their rounding, but not across this. */
const rounded = (value: Float): Float =>
  (
    uintBitsToFloat((floatBitsToUint(value) as Node as Uint).bitXor(inputs.terrainZero)) as Node as Float
  ).toVar()

/** A height, and 1 if there is one. */
function probe(page: Vec3, texel: Vec2): Vec2 {
  const inside = clamp(texel, vec2(0), inputs.terrainLast).toVar()
  return groundAt(page, inside)
    .mul(vec2(1, float(all(inside.equal(texel)))))
    .toVar()
}

/** The rise over two cells along a line of three, and 1 if it is known. */
function riseOver(before: Vec2, middle: Vec2, after: Vec2): Vec2 {
  const known = before.y.add(after.y).toVar()
  const whole = vec2(rounded(after.x.sub(before.x)), 1)
  const half = rounded(select(after.y.equal(0), middle.x.sub(before.x), after.x.sub(middle.x)))
  return select(known.equal(2), whole, vec2(half.mul(2), 1).mul(middle.y.mul(known))).toVar()
}

function sobel(first: Vec2, second: Vec2, third: Vec2, perTwoCells: Float): Float {
  const sum = rounded(rounded(first.x.add(second.x.mul(2))).add(third.x))
  const weights = first.y.add(second.y.mul(2)).add(third.y).toVar()
  // A division need not be rounded exactly.
  const ofFew = select(weights.equal(2), 0.5, weights)
  const share = select(weights.equal(4), 0.25, select(weights.equal(3), 0.33333334, ofFew))
  return rounded(rounded(sum.mul(share)).mul(perTwoCells))
}

/** `c` is what `groundAt` gives for the texel. */
export function gradientAt(page: Vec3, texel: Vec2, c: Vec2): Vec2 {
  const near = (x: number, z: number): Vec2 => probe(page, texel.add(vec2(x, z)))
  const [nw, n, ne] = [near(-1, -1), near(0, -1), near(1, -1)]
  const [w, e] = [near(-1, 0), near(1, 0)]
  const [sw, s, se] = [near(-1, 1), near(0, 1), near(1, 1)]
  return vec2(
    sobel(riseOver(nw, n, ne), riseOver(w, c, e), riseOver(sw, s, se), terrainPerTwoCells.x),
    sobel(riseOver(nw, w, sw), riseOver(n, c, s), riseOver(ne, e, se), terrainPerTwoCells.y),
  ).toVar()
}

/** Sixteen bits for a corner of the noise's lattice. */
export function hashOf(x: Uint, y: Uint, seed: Uint): Uint {
  const fold = (value: Uint, bits: number): Uint => value.bitXor(value.shiftRight(uint(bits)))
  const start = x
    .mul(uint(0x2c1b3c6d))
    .bitXor(y.mul(uint(0x297a2d39)))
    .bitXor(seed)
    .toVar()
  const once = fold(start, 15).mul(uint(0x85ebca6b)).toVar()
  return fold(once, 13).mul(uint(0xc2b2ae35)).shiftRight(uint(16))
}

const blend = (a: Int, b: Int, share: Int): Int =>
  a.mul(int(4096).sub(share)).add(b.mul(share)).shiftRight(int(12)).toVar()

const octave = Fn(
  ([x, y, seed]: [Int, Int, Uint]) => {
    const corner = (east: number, south: number): Int =>
      int(
        hashOf(uint(x.shiftRight(int(12)).add(int(east))), uint(y.shiftRight(int(12)).add(int(south))), seed),
      )
    const across = x.bitAnd(int(4095)).toVar()
    const north = blend(corner(0, 0), corner(1, 0), across)
    const south = blend(corner(0, 1), corner(1, 1), across)
    return blend(north, south, y.bitAnd(int(4095))).sub(int(32768))
  },
  { x: 'int', y: 'int', seed: 'uint', return: 'int' },
)

function noiseAt(texel: Vec2, seed: Uint): Float {
  const { terrainFirstTexel, terrainTexelStep, terrainNoiseFrequency } = inputs
  const place = ivec2(texel).mul(terrainTexelStep).add(terrainFirstTexel).mul(terrainNoiseFrequency).toVar()
  const finer = place.mul(int(2)).add(place.yx).add(ivec2(1777, 911)).toVar()
  const fine = octave(finer.x, finer.y, seed.bitXor(uint(0x5bd1e995)))
  return float(octave(place.x, place.y, seed).mul(int(2)).add(fine))
}

/** The altitude and squared gradient that rules are compared with. */
export function measureAt(texel: Vec2, altitude: Float, gradient: Vec2): Vec2 {
  const steepness = rounded(rounded(gradient.x.mul(gradient.x)).add(rounded(gradient.y.mul(gradient.y))))
  const measure = vec2(altitude, steepness).toVar()
  If(terrainJitter.x.greaterThan(0), () => {
    measure.x.assign(rounded(altitude.add(rounded(noiseAt(texel, terrainNoiseSeed).mul(terrainJitter.x)))))
  })
  If(terrainJitter.y.greaterThan(0), () => {
    const noise = noiseAt(texel, terrainNoiseSeed.bitXor(uint(0xffffffff)))
    const factor = rounded(rounded(noise.mul(terrainJitter.y)).add(1))
    measure.y.assign(rounded(steepness.mul(rounded(factor.mul(factor)))))
  })
  return measure
}

const ruleRecord = (index: Int): Vec4 => recordAt(inputs.terrainRules, TABLE_WIDTH, index)

/** The winning rule's outcome record; all zeros if none holds. */
export function outcomeOf(biome: Float, measure: Vec2): Vec4 {
  const outcome = vec4(0).toVar()
  If(biome.lessThan(inputs.terrainBiomeCount), () => {
    const header = ruleRecord(int(biome))
    const low = int(header.z).toVar()
    const high = low.add(int(header.w)).toVar()
    Loop(int(header.y), ({ i }) => {
      const rule = int(header.x)
        .add(i.mul(int(2)))
        .toVar()
      const ranges = ruleRecord(rule)
      If(all(measure.yx.greaterThanEqual(ranges.xz)).and(all(measure.yx.lessThanEqual(ranges.yw))), () => {
        outcome.assign(ruleRecord(rule.add(int(1))))
        // No band is searched.
        high.assign(low)
        Break()
      })
    })
    Loop(() => {
      If(low.greaterThanEqual(high), () => void Break())
      const middle = low.add(high).shiftRight(int(1)).toVar()
      const band = ruleRecord(middle)
      If(measure.x.lessThanEqual(band.x), () => {
        outcome.assign(band)
        high.assign(middle)
      }).Else(() => {
        low.assign(middle.add(int(1)))
      })
    })
  })
  return outcome
}
