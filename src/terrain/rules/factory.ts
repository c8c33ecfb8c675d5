import { sameContent } from '../sameContent.ts'
import { flattenRules, type RuleTable } from './ruleTable.ts'
import type { MapEntry, MapType, TextureEntry } from './texture.ts'
import type { TextureDatabase } from './TextureDatabase.ts'

export interface FlatTexture extends TextureEntry {
  maps: Partial<Record<MapType, MapEntry['source']>>
  /** Whether a rule names it. */
  hasRule: boolean
}

export const isPlainColor = ({ maps, grain }: FlatTexture): boolean =>
  !grain && Object.keys(maps).length === 0

/** A database at one moment, flattened. */
export interface Palette {
  textures: FlatTexture[]
  /** By name: a texture's place in `textures` plus 1. Ids shift when a texture is removed, so none is stored. */
  ids: ReadonlyMap<string, number>
  rules: RuleTable
}

/** The database as it stands now. Each part that equals that of `old` is that part, so identity tells a change. */
export function flattenDatabase(database: TextureDatabase, old?: Palette): Palette {
  const named = new Set(database.getRules().map((rule) => rule.texture))
  const textures = database.getTextures().map((entry) => ({
    ...entry,
    maps: Object.fromEntries(database.getMaps({ texture: entry.name }).map((map) => [map.type, map.source])),
    hasRule: named.has(entry.name),
  }))
  const ids = new Map(textures.map(({ name }, place) => [name, place + 1]))
  const rules = flattenRules(database, ids)
  if (!old) return { textures, ids, rules }
  return {
    textures: sameContent(textures, old.textures) ? old.textures : textures,
    ids: sameContent([...ids], [...old.ids]) ? old.ids : ids,
    rules: sameContent(rules, old.rules) ? old.rules : rules,
  }
}

/** Those that a rule or the paint names. No other is loaded or uploaded. */
export function texturesInUse({ textures }: Palette, painted: readonly string[] = []): FlatTexture[] {
  return textures.filter(({ name, hasRule }) => hasRule || painted.includes(name))
}
