import { checkNumber, checkObject } from '../check.ts'
import type { Ground } from '../ground/Ground.ts'
import { checkPaintable } from '../rules/fromOptions.ts'
import { hashTexel } from '../rules/noise.ts'
import { checkBiome } from '../rules/rule.ts'
import type { TextureDatabase } from '../rules/TextureDatabase.ts'
import { TerrainError } from '../TerrainError.ts'
import { PLACE_FIELDS, checkBrush, footprintsOf, type BrushPlace } from './brush.ts'
import type { Patch } from './Edit.ts'

export type PaintBrush = {
  /** Local units. The brush does nothing from here on. */
  radius: number
  /** The share of the texels under the brush that it paints, from 0 to 1. Default 1. */
  opacity?: number
  /** The share of `radius` in which the brush is at full strength, from 0 to 1. Default 1. */
  hardness?: number
} & (
  | {
      /** A texture's name, which wins over the rules. Null gives the ground back to them. */
      texture: string | null
      biome?: undefined
    }
  | {
      /** A biome's id. */
      biome: number
      texture?: undefined
    }
)

const FIELDS = [...PLACE_FIELDS, 'opacity', 'hardness', 'texture', 'biome']

/** Readies the ground for what is painted, and returns the number that stands for it. */
function admit(ground: Ground, database: TextureDatabase, { texture, biome }: PaintBrush): number {
  if ((texture === undefined) === (biome === undefined)) {
    throw new TerrainError(
      'invalid-option',
      'paint takes either a texture or a biome, and one of them is needed.',
    )
  }
  if (texture === null) return 0
  if (texture === undefined) {
    ground.admitBiome(checkBiome(biome))
    return biome
  }
  checkPaintable(texture, database)
  return ground.admitTexture(texture)
}

/** A seed that follows the name alone, so that a stroke paints the same texels on every terrain. */
function seedOf(name: string): number {
  let seed = 0
  for (let i = 0; i < name.length; i++) seed = Math.imul(seed ^ name.charCodeAt(i), 0x01000193)
  return seed
}

/**
 * A texel holds one texture, so a brush at part strength paints that share of its texels, which then blend with
 * the rest. Each texel has a fixed threshold, so the dabs of a stroke do not pile up where they overlap.
 */
export function planPaint(
  ground: Ground,
  database: TextureDatabase,
  options: PaintBrush & BrushPlace,
): Patch[] {
  checkObject("paint's brush", options, FIELDS)
  const { opacity = 1, hardness = 1, texture, biome } = options
  const brush = checkBrush('paint', options, hardness)
  checkNumber("paint's opacity", opacity, { min: 0, max: 1 })
  const value = admit(ground, database, options)
  const channel = biome === undefined ? 'paint' : 'biomes'
  const seed = seedOf(String(biome ?? texture))

  return Array.from(footprintsOf(ground.grids.field, brush), ({ area, strengths }): Patch => {
    const before = ground.read(channel, area)
    const after = before.slice()
    for (let z = area.row, i = 0; z < area.row + area.height; z++) {
      for (let x = area.column; x < area.column + area.width; x++, i++) {
        const threshold = hashTexel(x, z, seed) / 65536
        if (opacity * strengths[i] > threshold) after[i] = value
      }
    }
    return { channel, area, before, after }
  })
}
