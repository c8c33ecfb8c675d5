// From a terrain's `textures`, `biomes` and `database` options to its database.
import { show } from '../../units/PickError.ts'
import { checkObject } from '../check.ts'
import type { TerrainOptions } from '../options.ts'
import { TerrainError } from '../TerrainError.ts'
import { DEFAULT_TEXTURES } from './defaults.ts'
import type { BiomeRules } from './rule.ts'
import { TextureDatabase } from './TextureDatabase.ts'

/** Rules that name every built-in texture. They stand for the fitted ones while the heights are not known. */
const ANY_FIT: BiomeRules = { altitude: Object.keys(DEFAULT_TEXTURES).map((texture) => ({ texture })) }

export const hasBuiltInRules = ({ biomes, database }: TerrainOptions): boolean => !biomes && !database

/** The databases of reopened terrains whose rules were the built-in ones, with those rules. An edit takes one out. */
export const reopenedBuiltInRules = /* @__PURE__ */ new WeakMap<TextureDatabase, BiomeRules>()

/** Where the options give no rules, each of `biomeIds` gets the `fitted` ones. */
export function databaseOf(
  options: TerrainOptions,
  fitted = ANY_FIT,
  biomeIds: readonly number[] = [0],
): TextureDatabase {
  const { database, textures, biomes } = options
  if (database) return database
  if (biomes) return TextureDatabase.from({ textures: textures ?? DEFAULT_TEXTURES, biomes })
  if (textures !== undefined) checkObject('textures', textures)
  return TextureDatabase.from({
    textures: { ...DEFAULT_TEXTURES, ...textures },
    biomes: Object.fromEntries(biomeIds.map((id) => [id, fitted])),
  })
}

/** Refuses textures that nothing could show: the built-in rules know only the built-in names. */
export function checkTexturesShow(options: TerrainOptions): void {
  if (!hasBuiltInRules(options)) return
  const isShown = (name: string): boolean =>
    Object.hasOwn(DEFAULT_TEXTURES, name) || options.paint?.textures.includes(name) === true
  const idle = Object.keys(options.textures ?? {}).find((name) => !isShown(name))
  if (idle === undefined) return
  throw new TerrainError(
    'invalid-option',
    `No rule names the texture ${show(idle)}. Give rules, as in biomes: { 0: { altitude: [{ texture: ${show(idle)} }] } }, ` +
      `or name it after the built-in texture that it replaces: ${Object.keys(DEFAULT_TEXTURES).join(', ')}. ` +
      'To only paint with it, add it with terrain.database.addTexture().',
  )
}

/** For ground with no biome map, all of which is biome 0. Refuses rules that would leave it all grey. */
export function checkRulesShow(database: TextureDatabase): void {
  const ids = database.getBiomes()
  if (ids.length === 0 || ids.includes(0)) return
  throw new TerrainError(
    'invalid-option',
    `There are rules for biome ${ids.slice(0, 8).join(', ')}, but with no biomeMap all ground is biome 0. ` +
      'Give a biomeMap, or give the rules to biome 0.',
  )
}

export function checkPaintable(name: string, database: TextureDatabase): void {
  if (database.getTexture(name)) return
  const known = database
    .getTextures()
    .slice(0, 12)
    .map((texture) => show(texture.name))
  throw new TerrainError(
    'unknown-texture',
    `paint names the unknown texture ${show(name)}; the database has ${known.join(', ') || 'none'}.`,
  )
}
