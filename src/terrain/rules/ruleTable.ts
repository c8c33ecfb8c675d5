import { MathUtils } from 'three'
import type { TextureDatabase } from './TextureDatabase.ts'

/**
 * Every biome's rules, in records of four floats. The CPU and the GPU read the very same numbers.
 *
 * - Record `b`, for each biome below `biomeCount`: where its gradient rules start, how many there are, and
 *   the same for its altitude rules.
 * - A gradient rule: least and greatest squared gradient, least and greatest altitude; then an outcome.
 * - An altitude rule is an outcome alone. They are sorted by bound.
 * - An outcome: `upTo`, texture id, the rule's index as given, and 1 for a gradient rule or else 0.
 */
export interface RuleTable {
  /** Padded to whole rows of `TABLE_WIDTH` records. */
  records: Float32Array<ArrayBuffer>
  biomeCount: number
}

export const TABLE_WIDTH = 1024
const NO_RULE = -1

/** GPUs need not support infinity. */
const LARGEST = 3e38

/** Degrees. Heights are rounded to floats, so a ramp made at a bound's very angle reads a hair to either side. */
const SLOPE_TOLERANCE = 1e-4

const finite = (value: number): number => MathUtils.clamp(value, -LARGEST, LARGEST)

function squaredGradient(degrees: number): number {
  return degrees >= 90 ? LARGEST : Math.tan(Math.max(degrees, 0) * MathUtils.DEG2RAD) ** 2
}

export function flattenRules(database: TextureDatabase, ids: ReadonlyMap<string, number>): RuleTable {
  const biomes = database.getBiomes()
  const biomeCount = (biomes.at(-1) ?? -1) + 1
  const headers = new Float32Array(biomeCount * 4)
  const body: number[] = []
  const next = (): number => biomeCount + body.length / 4
  for (const biome of biomes) {
    const { altitude, gradient } = database.getBiome(biome)
    headers.set([next(), gradient.length, next() + gradient.length * 2, altitude.length], biome * 4)
    gradient.forEach(({ slope, altitude: [low, high] = [-Infinity, Infinity], texture }, index) => {
      body.push(squaredGradient(slope[0] - SLOPE_TOLERANCE), squaredGradient(slope[1] + SLOPE_TOLERANCE))
      body.push(finite(low), finite(high), 0, ids.get(texture) ?? 0, index, 1)
    })
    const bands = altitude.map(({ upTo = Infinity, texture }, index) => [
      finite(upTo),
      ids.get(texture) ?? 0,
      index,
      0,
    ])
    for (const band of bands.toSorted((a, b) => a[0] - b[0])) body.push(...band)
  }
  const records = new Float32Array(Math.max(1, Math.ceil(next() / TABLE_WIDTH)) * TABLE_WIDTH * 4)
  records.set(headers)
  records.set(body, headers.length)
  return { records, biomeCount }
}

/** The outcome record of the rule that wins, or `NO_RULE`. Its GPU twin is in render/webgl/glsl/rules.ts. */
export function findRule(table: RuleTable, biome: number, altitude: number, steepness: number): number {
  if (biome >= table.biomeCount) return NO_RULE
  const { records } = table
  const header = biome * 4
  for (let i = 0, rule = records[header]; i < records[header + 1]; i++, rule += 2) {
    const at = rule * 4
    const steepEnough = steepness >= records[at] && steepness <= records[at + 1]
    if (steepEnough && altitude >= records[at + 2] && altitude <= records[at + 3]) return rule + 1
  }
  let low = records[header + 2]
  const end = low + records[header + 3]
  for (let high = end; low < high;) {
    const middle = (low + high) >> 1
    if (altitude <= records[middle * 4]) high = middle
    else low = middle + 1
  }
  return low < end ? low : NO_RULE
}

/** 0 for no texture. */
export function textureOf({ records }: RuleTable, rule: number): number {
  return rule === NO_RULE ? 0 : records[rule * 4 + 1]
}

export function describeRule(
  { records }: RuleTable,
  rule: number,
): { kind: 'altitude' | 'gradient'; index: number } | null {
  if (rule === NO_RULE) return null
  return { kind: records[rule * 4 + 3] ? 'gradient' : 'altitude', index: records[rule * 4 + 2] }
}
