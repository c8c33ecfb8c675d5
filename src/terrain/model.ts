import { checkNumber } from './check.ts'
import type { Georeference } from './geo/Georeference.ts'
import { checkGrid } from './ground/Heightfield.ts'
import type { TileFrame } from './ground/TileFrame.ts'
import { heightmapRequestOf } from './load/gridFiles.ts'
import { checkOptions, type CutHeightmap, type TerrainOptions } from './options.ts'
import { flattenDatabase, type Palette } from './rules/factory.ts'
import { checkPaintable, checkRulesShow, checkTexturesShow, databaseOf } from './rules/fromOptions.ts'
import { jitterOf, type Jitter } from './rules/noise.ts'
import type { TextureDatabase } from './rules/TextureDatabase.ts'
import { sameContent } from './sameContent.ts'

/**
 * All that a terrain is at one moment, but for its grids, which `Ground` owns. It is never edited. A later model
 * shares each part that its changes leave alone, so identity tells what has to be redone.
 */
export interface Model extends Blending {
  options: TerrainOptions
  database: TextureDatabase
  palette: Palette
  geo: Georeference | undefined
  /** Only for a tile of a tiled terrain. */
  tile?: TileFrame
}

interface Blending {
  /** Texels, from 0.5, which is the nearest texel alone. */
  blendRadius: number
  /** Texels to each side of a biome border. */
  borderRadius: number
  heightBlend: number
  jitter: Jitter
}

function blendingOf(options: TerrainOptions, old?: Model): Blending {
  const { blendRadius = 2, biomeBlend = 0, heightBlend = 0.6, noise } = options
  const jitter = jitterOf(noise ?? undefined)
  return {
    blendRadius: Math.max(checkNumber('blendRadius', blendRadius, { min: 0, max: 8 }), 0.5),
    borderRadius: Math.ceil(checkNumber('biomeBlend', biomeBlend, { min: 0, max: 512 }) / 2),
    heightBlend: checkNumber('heightBlend', heightBlend, { min: 0, max: 1 }),
    jitter: old && sameContent(jitter, old.jitter) ? old.jitter : jitter,
  }
}

export function createModel(
  options: TerrainOptions,
  database: TextureDatabase,
  geo?: Georeference,
  old?: Model,
): Model {
  return {
    options,
    database,
    geo,
    palette: flattenDatabase(database, old?.palette),
    ...blendingOf(options, old),
  }
}

/**
 * Refuses every mistake that needs no file to tell, so that none waits for a download. `given` are the options of
 * this call. `hasPaintedBiomes` says that the ground has biomes though the options name no map of them.
 */
export function checkBeforeLoading(
  options: TerrainOptions,
  given: Partial<TerrainOptions>,
  hasPaintedBiomes = false,
): void {
  checkOptions(options)
  blendingOf(options)
  if (!heightmapRequestOf(options)) checkGrid('heightmap', options.heightmap as CutHeightmap, 2)
  const { biomeMap } = options
  if (biomeMap && !('source' in biomeMap)) checkGrid('biome map', biomeMap, 1)
  const database = databaseOf(options)
  const gives = (...names: (keyof TerrainOptions)[]): boolean => names.some((name) => name in given)
  if (gives('textures', 'biomes', 'database')) checkTexturesShow(options)
  if (gives('biomes', 'database', 'biomeMap') && !biomeMap && !hasPaintedBiomes) checkRulesShow(database)
  for (const name of given.paint?.textures ?? []) checkPaintable(name, database)
}
