import { MathUtils } from 'three'
import { steepnessAt } from '../ground/gradient.ts'
import type { Heightfield } from '../ground/Heightfield.ts'
import type { BiomeRules } from './rule.ts'
import type { TextureDefinition } from './texture.ts'

export const DEFAULT_TEXTURES: Readonly<Record<string, TextureDefinition>> = {
  grass: { color: '#7f9158', grain: 0.45, normalScale: 0.5 },
  forest: { color: '#607a4b', grain: 0.65 },
  heath: { color: '#82835a', grain: 0.6, normalScale: 0.7 },
  scree: { color: '#918d81', grain: 0.7 },
  rock: { color: '#7c7a76', grain: 0.8, normalScale: 1.6 },
  snow: { color: '#eef1f5', grain: 0.12, normalScale: 2, gloss: 0.3 },
}

/** Heights in metres that span less than this are hills, and get no snow. */
const MOUNTAIN_RELIEF = 600

/** Altitudes and slopes of some thousands of texels, each ascending. */
function survey(field: Heightfield): { altitudes: Float32Array; slopes: Float32Array } {
  const { width, height, heights, holes } = field
  const altitudes: number[] = []
  const slopes: number[] = []
  for (let z = 0; z < height; z += Math.ceil(height / 96)) {
    for (let x = 0; x < width; x += Math.ceil(width / 96)) {
      if (holes?.[z * width + x]) continue
      altitudes.push(heights[z * width + x])
      slopes.push(Math.atan(Math.sqrt(steepnessAt(field, x, z))) * MathUtils.RAD2DEG)
    }
  }
  return { altitudes: Float32Array.from(altitudes).toSorted(), slopes: Float32Array.from(slopes).toSorted() }
}

const quantile = (sorted: Float32Array, share: number): number =>
  sorted[Math.floor(share * sorted.length)] ?? 0

/** The share of the altitudes at each end that may be mistakes. */
const OUTLIERS = 0.002

/** The lowest and highest altitudes but for the outermost few, so that a wild cell moves no snow line. */
function rangeOf(sorted: Float32Array): [min: number, max: number] {
  const skipped = sorted.length < 9 ? 0 : Math.ceil(OUTLIERS * sorted.length)
  return [sorted[skipped] ?? 0, sorted[sorted.length - 1 - skipped] ?? 0]
}

/** Rules for `DEFAULT_TEXTURES` that give each a fair share of this ground, whatever its units. */
export function fitRules(field: Heightfield, normalized = false): BiomeRules {
  const { cellX, width, heightScale } = field
  const { altitudes, slopes } = survey(field)
  const [min, max] = rangeOf(altitudes)
  // Halfway between a share of the area and a share of the range, so neither a plain nor a peak takes over.
  const line = (area: number, range: number): number =>
    (quantile(altitudes, area) + MathUtils.lerp(min, max, range)) / 2
  const relief = max - min
  const mountains =
    normalized || relief > MOUNTAIN_RELIEF * Math.abs(heightScale) || relief > (cellX * width) / 8
  const treeLine = line(0.85, 0.52)
  const cliff = MathUtils.clamp(quantile(slopes, 0.95), 28, 88)
  const summits = mountains ? [{ upTo: line(0.985, 0.78), texture: 'scree' }, { texture: 'snow' }] : []
  return {
    altitude: [
      { upTo: line(0.15, 0.08), texture: 'grass' },
      { upTo: treeLine, texture: 'forest' },
      { upTo: mountains ? line(0.95, 0.66) : undefined, texture: 'heath' },
      ...summits,
    ],
    gradient: [
      { slope: [cliff, 90], texture: 'rock' },
      {
        slope: [Math.max(quantile(slopes, 0.9), cliff - 5), 90],
        texture: 'heath',
        altitude: [-Infinity, treeLine],
      },
      { slope: [0, quantile(slopes, 0.16)], texture: 'grass', altitude: [-Infinity, treeLine] },
    ],
  }
}
