import { flattenRules, type RuleTable } from './ruleTable.ts'
import type { MapEntry, MapType, TextureEntry } from './texture.ts'
import type { TextureDatabase } from './TextureDatabase.ts'

export interface FlatTexture extends TextureEntry {
  maps: Partial<Record<MapType, MapEntry['source']>>
  /** Whether a rule names it. No other is loaded or uploaded. */
  used: boolean
}

/** A database at one moment, flattened. A texture's id is its place in `textures` plus 1. */
export interface Palette {
  textures: FlatTexture[]
  rules: RuleTable
}

export function flattenDatabase(database: TextureDatabase): Palette {
  const used = new Set(database.getRules().map((rule) => rule.texture))
  const textures = database.getTextures().map((entry) => ({
    ...entry,
    maps: Object.fromEntries(database.getMaps({ texture: entry.name }).map((map) => [map.type, map.source])),
    used: used.has(entry.name),
  }))
  const ids = new Map(textures.map(({ name }, place) => [name, place + 1]))
  return { textures, rules: flattenRules(database, ids) }
}
