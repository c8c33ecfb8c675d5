// The twins in TSL of test/terrain/render/shaders.ts, which says what each does.
import { Discard, Fn, glslFn, mix, uniform, vec3, wgslFn } from 'three/tsl'

export function tinted(color) {
  const [tint, edge] = [uniform(color), uniform(0)]
  const shader = ({ position, slope, weights }) => {
    const { grass } = weights
    const glow = grass.mul(slope.sub(45).abs().lessThanEqual(0.5).toFloat()).add(weights.missing)
    Discard(position.z.greaterThan(edge).and(grass.greaterThan(0.5)))
    return { albedo: tint.mul(weights['wet sand']), emissive: vec3(0, glow, 0) }
  }
  return (value) => {
    edge.value = value
    return shader
  }
}

export function pit() {
  const radius = uniform(0)
  const shader = ({ albedo, position, weights }) => {
    Discard(position.xz.length().lessThan(radius))
    return { albedo: mix(albedo, vec3(0, 0, 1), weights.paint.add(weights.unknown)) }
  }
  return { radius, shader }
}

export function mistakes({ forceWebGL }) {
  const native = forceWebGL
    ? glslFn('vec3 wet() { return puddle; }')
    : wgslFn('fn wet() -> vec3f { return puddle; }')
  const throwing = Fn(() => {
    throw new Error('no puddle')
  })
  return [
    ['does not compile', () => ({ albedo: native() }), /puddle/],
    ['throws', () => ({ albedo: throwing() }), /puddle/],
  ]
}

export const foreign = [{ fragment: '' }, /TSL function/]
