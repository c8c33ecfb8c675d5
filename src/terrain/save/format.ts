// The layout of a saved terrain, which docs/terrain-editing.md describes. Every later release must open it.
import type { Georeference } from '../geo/Georeference.ts'
import type { TerrainOptions } from '../options.ts'
import type { TextureDatabaseJSON } from '../rules/json.ts'

export const FORMAT_NAME = 'pickable-scene terrain'
export const FORMAT_VERSION = 1

export const HEADER_FILE = 'terrain.json'
/** Room for maps that are given as `data:` URLs. */
export const MAX_HEADER_BYTES = 2 ** 28

/** The file and the type of each grid. Values are little-endian, row by row from the north-west corner. */
export const GRIDS = {
  heights: { file: 'heights.f32', Values: Float32Array },
  buried: { file: 'buried.f32', Values: Float32Array },
  biomes: { file: 'biomes.u16', Values: Uint16Array },
  paint: { file: 'paint.u8', Values: Uint8Array },
} as const

export type GridName = keyof typeof GRIDS

/** The options that are saved as they were given. */
const SAVED_OPTIONS = ['blendRadius', 'biomeBlend', 'heightBlend', 'noise', 'contours', 'debug'] as const

export type SavedOptions = Pick<TerrainOptions, (typeof SAVED_OPTIONS)[number]>

export interface Header {
  format: string
  version: number
  width: number
  height: number
  cellSize?: readonly number[]
  geo?: Georeference
  /** The grids that the archive holds, so that a lost one is noticed. */
  grids: GridName[]
  /** What the numbers in the paint stand for, from 1 on. */
  paintTextures?: readonly string[]
  database: TextureDatabaseJSON
  /** Set if every biome has the built-in rules, which one that is painted later then gets too. */
  hasBuiltInRules?: boolean
  options: SavedOptions
}

/** Those of the saved options that have a value. */
export function savedOptionsOf(options: SavedOptions): SavedOptions {
  const given = SAVED_OPTIONS.filter((name) => options[name] !== undefined)
  return Object.fromEntries(given.map((name) => [name, options[name]]))
}
