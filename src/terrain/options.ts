import { checkChoice, checkObject } from './check.ts'
import { checkPaint, type BiomeMap, type PaintMap } from './ground/idGrids.ts'
import type { Heightmap, HeightmapOptions, HeightmapSource } from './heightmap/Heightmap.ts'
import type { BiomeImage } from './heightmap/loadBiomeMap.ts'
import { checkContours, checkOverlays, type Contours, type Overlay } from './overlay/Overlay.ts'
import type { RuleNoise } from './rules/noise.ts'
import type { BiomeRules } from './rules/rule.ts'
import type { TextureDefinition } from './rules/texture.ts'
import { TextureDatabase } from './rules/TextureDatabase.ts'
import { checkShader, type TerrainShader } from './shader.ts'
import { TerrainError } from './TerrainError.ts'

/** A heightmap that remembers what was cut out of it. */
export interface CutHeightmap extends Heightmap {
  /** Like `data`: the height at which each hole is mended, and NaN elsewhere. Default: like the ground around. */
  buried?: ArrayLike<number>
}

export const DEBUG_VIEWS = ['biome', 'texture', 'slope', 'rule'] as const

export interface TerrainOptions {
  /** Heights, a file that `loadHeightmap` reads, or such a file with its options. */
  heightmap: CutHeightmap | HeightmapSource | ({ source: HeightmapSource } & HeightmapOptions)
  /** Biome ids, or a PNG and the id of each of its colours. Default: biome 0 everywhere. */
  biomeMap?: BiomeMap | BiomeImage
  /** Textures that are painted over the rules from the start. Default: none. */
  paint?: PaintMap
  /** `[x, z]` in local units. Default: from the heightmap's cell size, else one unit a cell. */
  size?: readonly number[]
  /** Local units for each unit of the heightmap. Default 1; a tenth of the width if it is normalized. */
  heightScale?: number
  /** The kinds of ground, by name. Default: built-in grass, forest, heath, scree, rock and snow. */
  textures?: Readonly<Record<string, TextureDefinition>>
  /** Rules by biome id. Default: rules for the built-in textures, fitted to the heights. */
  biomes?: Readonly<Record<number, BiomeRules>>
  /** Stands for `textures` and `biomes`. The terrain follows edits to it. Default: none. */
  database?: TextureDatabase
  /** How far textures blend, in texels from 0, a hard edge, to 8. Default 2. */
  blendRadius?: number
  /** The width of the borders in which biomes blend, in texels up to 512. Default 0. */
  biomeBlend?: number
  /** How strongly the higher of two textures shows through where they blend, from 0 to 1. Default 0.6. */
  heightBlend?: number
  /** Makes the boundaries between rules ragged. Default: none. */
  noise?: RuleNoise
  /** Images and GeoJSON that are draped on the ground, the lowest first. Default: none. */
  overlays?: readonly Overlay[]
  /** Lines of equal altitude, drawn over the overlays. Default: none. */
  contours?: Contours | null
  /** Your own shading of the blended ground: GLSL on WebGL, and a TSL function on WebGPU. Default: none. */
  shader?: TerrainShader | null
  /** Paints the ground by biome, texture, slope or rule. Default: none. */
  debug?: 'biome' | 'texture' | 'slope' | 'rule' | null
  /** Cancels this call, which rejects with the code `'aborted'`. Default: none. */
  signal?: AbortSignal
  /** Gets the share of this call's heightmap file that is loaded, from 0 to 1. Default: none. */
  onProgress?: (fraction: number) => void
}

export const OPTION_NAMES = [
  'heightmap',
  'biomeMap',
  'paint',
  'size',
  'heightScale',
  'textures',
  'biomes',
  'database',
  'blendRadius',
  'biomeBlend',
  'heightBlend',
  'noise',
  'overlays',
  'contours',
  'shader',
  'debug',
  'signal',
  'onProgress',
] as const satisfies (keyof TerrainOptions)[]

/** The options that decide which maps a terrain needs. */
export const TEXTURE_OPTIONS = ['textures', 'biomes', 'database', 'paint', 'overlays'] as const

export function checkOptions(options: TerrainOptions): void {
  const { heightmap, database, textures, biomes, debug } = options
  if (typeof heightmap !== 'string') checkObject('heightmap, unless it is a URL,', heightmap)
  if (options.biomeMap) checkObject('biomeMap', options.biomeMap)
  if (options.paint) checkPaint(options.paint)
  if (options.overlays) checkOverlays(options.overlays)
  if (options.contours) checkContours(options.contours)
  if (options.shader) checkShader(options.shader)
  if (debug) checkChoice('debug', debug, DEBUG_VIEWS)
  if (!database) return
  if (!(database instanceof TextureDatabase)) {
    const message = 'database must be a TextureDatabase; open a saved one with TextureDatabase.fromJSON().'
    throw new TerrainError('invalid-option', message)
  }
  if (textures || biomes) {
    throw new TerrainError('invalid-option', 'Give either database, or textures and biomes, but not both.')
  }
}

function definitionOf(database: TextureDatabase): Pick<TerrainOptions, 'textures' | 'biomes'> {
  const textures = database.getTextures().map(({ name, ...settings }): [string, TextureDefinition] => {
    const maps = database.getMaps({ texture: name }).map((map) => [map.type, map.source] as const)
    return [name, { ...settings, ...Object.fromEntries(maps) }]
  })
  const biomes = database.getBiomes().map((id) => [id, database.getBiome(id)] as const)
  return { textures: Object.fromEntries(textures), biomes: Object.fromEntries(biomes) }
}

/** A new `database` replaces `textures` and `biomes`; one of those replaces its half of a database. */
export function mergeOptions(old: TerrainOptions, changes: Partial<TerrainOptions>): TerrainOptions {
  const merged = { ...old, signal: undefined, onProgress: undefined }
  if (changes.database) return { ...merged, textures: undefined, biomes: undefined, ...changes }
  const splits = old.database && !('database' in changes) && (changes.textures ?? changes.biomes)
  if (!splits || !old.database) return { ...merged, ...changes }
  return { ...merged, ...definitionOf(old.database), database: undefined, ...changes }
}
