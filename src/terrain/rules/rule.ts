import { show } from '../../units/PickError.ts'
import { checkNumber, checkObject } from '../check.ts'
import { TerrainError } from '../TerrainError.ts'

export const MAX_BIOME = 65535

/** A band of altitude. Of the bands that reach a place, the lowest wins. */
export interface AltitudeRule {
  /** The band's top, inclusive, in local units after `heightScale`. Default: no bound. */
  upTo?: number
  texture: string
}

/** A range of slope. The first that holds wins, ahead of any altitude rule. */
export interface GradientRule {
  /** `[from, to]` in degrees, from 0 to 90, both inclusive. */
  slope: readonly number[]
  /** `[from, to]` in local units after `heightScale`, both inclusive. Default: any. */
  altitude?: readonly number[]
  texture: string
}

/** What covers the ground in one biome. */
export interface BiomeRules {
  /** Default: none. */
  altitude?: readonly AltitudeRule[]
  /** Default: none. */
  gradient?: readonly GradientRule[]
}

const isBound = (value: unknown): value is number => typeof value === 'number' && !Number.isNaN(value)

function refuse(message: string): never {
  throw new TerrainError('invalid-rule', message)
}

function checkRange(name: string, range: readonly number[]): readonly number[] {
  if (!Array.isArray(range)) refuse(`${name} must be [from, to]; got ${show(range)}.`)
  const [from, to] = range as unknown[]
  const given = `[${range.slice(0, 4).map(show).join(', ')}]`
  if (range.length !== 2 || !isBound(from) || !isBound(to)) {
    refuse(`${name} must be two numbers, [from, to]; got ${given}.`)
  }
  if (from > to) refuse(`${name} is inverted: ${given}. Give the lower end first.`)
  return Object.freeze([from, to])
}

export function checkBiome(biome: unknown): number {
  return checkNumber('A biome id', biome, { min: 0, max: MAX_BIOME, whole: true })
}

/** A checked copy that nobody can alter. */
export function storedAltitudeRule(biome: number, rule: AltitudeRule): AltitudeRule {
  const name = `An altitude rule of biome ${biome}`
  checkObject(name, rule, ['upTo', 'texture'], 'invalid-rule')
  const { upTo, texture } = rule
  if (upTo === undefined) return Object.freeze({ texture })
  if (!isBound(upTo)) refuse(`${name} has upTo ${show(upTo)}; give a number, or leave it out for no bound.`)
  return Object.freeze({ upTo, texture })
}

/** A checked copy that nobody can alter. */
export function storedGradientRule(biome: number, rule: GradientRule): GradientRule {
  const name = `a gradient rule of biome ${biome}`
  checkObject(`A gradient rule of biome ${biome}`, rule, ['slope', 'altitude', 'texture'], 'invalid-rule')
  const { altitude, texture } = rule
  const slope = checkRange(`The slope of ${name}`, rule.slope)
  if (slope[0] < 0 || slope[1] > 90) {
    refuse(`The slope of ${name} must lie from 0 to 90 degrees; got [${slope.join(', ')}].`)
  }
  if (altitude === undefined) return Object.freeze({ slope, texture })
  return Object.freeze({ slope, altitude: checkRange(`The altitude of ${name}`, altitude), texture })
}
