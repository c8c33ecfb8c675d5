import { MathUtils } from 'three'
import type { TerrainSample } from '../units/hit.ts'
import { lonLatAt } from './geography.ts'
import { steepnessAt } from './ground/gradient.ts'
import type { Grids } from './ground/Ground.ts'
import { GROUND } from './ground/Heightfield.ts'
import { altitudeOf, normalOf, type Spot } from './ground/triangle.ts'
import type { Model } from './model.ts'
import { sharesAround } from './rules/histogramFilter.ts'
import { latticeNoise } from './rules/noise.ts'
import { describeRule, findRule, textureOf } from './rules/ruleTable.ts'

const round = Math.fround

/** The rule that wins at a texel if it lay in `biome`. The splat map is made by its twin in render/webgl/glsl/rules.ts. */
function ruleAt({ field }: Grids, model: Model, x: number, z: number, biome: number): number {
  const { palette, jitter, tile } = model
  let altitude = field.heights[z * field.width + x]
  let steepness = steepnessAt(field, x, z)
  const { frequency, seed } = jitter
  const column = tile ? tile.firstTexel.x + x * tile.texelStep : x
  const row = tile ? tile.firstTexel.y + z * tile.texelStep : z
  if (jitter.altitude > 0) {
    altitude = round(altitude + round(latticeNoise(column, row, frequency, seed) * jitter.altitude))
  }
  if (jitter.gradient > 0) {
    const factor = round(1 + round(latticeNoise(column, row, frequency, ~seed) * jitter.gradient))
    steepness = round(steepness * round(factor * factor))
  }
  return findRule(palette.rules, biome, altitude, steepness)
}

/** The id of the texture that is painted on a texel. It is 0 if none is, or if the database has lost it. */
function paintAt({ paint }: Grids, { palette }: Model, texel: number): number {
  if (!paint || paint.data[texel] === 0) return 0
  return palette.ids.get(paint.textures[paint.data[texel] - 1]) ?? 0
}

/** A texel's weight along one axis. A kernel of one texel must not vanish at its rim. */
function kernelWeight(distance: number, radius: number): number {
  const nearness = radius <= 0.5 ? 1 : Math.max(1 - Math.abs(distance) / radius, 0)
  return nearness * nearness * (3 - 2 * nearness)
}

/** Each texture id's share of the kernel around a spot, as in render/webgl/glsl/splat.ts before heights weigh in. */
function blendAt(
  grids: Grids,
  model: Model,
  spot: Spot,
  border: Map<number, number> | null,
): Map<number, number> {
  const { field, biomes } = grids
  const { palette, blendRadius: radius } = model
  const shares = new Map<number, number>()
  let total = 0
  const count = (id: number, weight: number): void => {
    shares.set(id, (shares.get(id) ?? 0) + weight)
    total += weight
  }
  for (let row = Math.floor(spot.z - radius) + 1; row <= spot.z + radius; row++) {
    for (let column = Math.floor(spot.x - radius) + 1; column <= spot.x + radius; column++) {
      const weight = kernelWeight(column - spot.x, radius) * kernelWeight(row - spot.z, radius)
      const x = MathUtils.clamp(column, 0, field.width - 1)
      const z = MathUtils.clamp(row, 0, field.height - 1)
      const texel = z * field.width + x
      if (weight === 0 || (field.holes && field.holes[texel] !== GROUND)) continue
      const painted = paintAt(grids, model, texel)
      const byRules = (biome: number): number => textureOf(palette.rules, ruleAt(grids, model, x, z, biome))
      if (painted > 0) count(painted, weight)
      else if (border) for (const [biome, share] of border) count(byRules(biome), weight * share)
      else count(byRules(biomes?.data[texel] ?? 0), weight)
    }
  }
  for (const [id, weight] of shares) shares.set(id, weight / total)
  return shares
}

export function sampleAt(grids: Grids, model: Model, spot: Spot): TerrainSample {
  const { field, biomes } = grids
  const { palette, borderRadius } = model
  const x = Math.round(spot.x)
  const z = Math.round(spot.z)
  const biome = biomes?.data[z * field.width + x] ?? 0
  const border = biomes && borderRadius > 0 ? sharesAround(biomes, x, z, borderRadius) : null
  const painted = paintAt(grids, model, z * field.width + x)
  const rule = ruleAt(grids, model, x, z, biome)
  const normal = normalOf(field, spot)
  const nameOf = (id: number): string => palette.textures[id - 1].name
  const texture = painted || textureOf(palette.rules, rule)
  const shares = [...blendAt(grids, model, spot, border)].filter(([id]) => id > 0)
  return {
    altitude: altitudeOf(field, spot),
    slope: Math.atan2(Math.hypot(normal.x, normal.z), normal.y) * MathUtils.RAD2DEG,
    normal,
    biome,
    biomeWeights: Object.fromEntries(border ?? [[biome, 1]]),
    texture: texture === 0 ? null : nameOf(texture),
    painted: painted > 0,
    rule: painted > 0 ? null : describeRule(palette.rules, rule),
    weights: Object.fromEntries(shares.map(([id, share]) => [nameOf(id), share])),
    lonLat: lonLatAt(model.geo, field, spot.x, spot.z),
    overlayFeatures: [],
  }
}
