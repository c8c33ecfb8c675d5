import { MathUtils } from 'three'
import { checkNumber, checkObject } from '../check.ts'

/** Makes the boundaries between rules ragged. The same seed gives the same boundaries on every device. */
export interface RuleNoise {
  /** A whole number. Default 0. */
  seed?: number
  /** The most that a boundary moves up or down, in local units. Default 0. */
  altitude?: number
  /** The most that a slope bound near 45° moves, in degrees up to 25; flatter and steeper move less. Default 0. */
  slope?: number
  /** The width of the largest blotches, in texels from 1 to 1024. Default 12. */
  scale?: number
}

/** In the form that the CPU and the GPU both compute with. */
export interface Jitter {
  seed: number
  /** Lattice cells a texel, in 4096ths. */
  frequency: number
  /** Per unit of `latticeNoise`. */
  altitude: number
  gradient: number
}

const NOISE_PEAK = 3 * 2 ** 15

export function jitterOf(noise: RuleNoise = {}): Jitter {
  checkObject('noise', noise, ['seed', 'altitude', 'slope', 'scale'])
  const { seed = 0, altitude = 0, slope = 0, scale = 12 } = noise
  // Near 45°, a gradient grows by twice the angle in radians.
  const gradient = 2 * MathUtils.DEG2RAD * checkNumber('noise.slope', slope, { min: 0, max: 25 })
  return {
    seed: checkNumber('noise.seed', seed, { whole: true }) >>> 0,
    frequency: Math.round(4096 / checkNumber('noise.scale', scale, { min: 1, max: 1024 })),
    altitude: Math.fround(checkNumber('noise.altitude', altitude, { min: 0 }) / NOISE_PEAK),
    gradient: Math.fround(gradient / NOISE_PEAK),
  }
}

/** A whole number from 0 to 65535. */
export function hashTexel(x: number, z: number, seed: number): number {
  let hash = Math.imul(x, 0x2c1b3c6d) ^ Math.imul(z, 0x297a2d39) ^ seed
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b)
  return Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35) >>> 16
}

const blend = (a: number, b: number, share: number): number => (a * (4096 - share) + b * share) >> 12

function octave(u: number, v: number, seed: number): number {
  const x = u >> 12
  const z = v >> 12
  const north = blend(hashTexel(x, z, seed), hashTexel(x + 1, z, seed), u & 4095)
  const south = blend(hashTexel(x, z + 1, seed), hashTexel(x + 1, z + 1, seed), u & 4095)
  return blend(north, south, v & 4095) - 32768
}

/** Two octaves of value noise within ±`NOISE_PEAK`, in integers alone so that its GPU twin agrees exactly. */
export function latticeNoise(x: number, z: number, frequency: number, seed: number): number {
  const u = x * frequency
  const v = z * frequency
  return 2 * octave(u, v, seed) + octave(2 * u + v + 1777, 2 * v + u + 911, seed ^ 0x5bd1e995)
}
