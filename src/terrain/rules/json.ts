import { show } from '../../units/PickError.ts'
import { TerrainError } from '../TerrainError.ts'
import type { AltitudeRule, GradientRule } from './rule.ts'
import { isTexture, type MapEntry, type MapGroup, type MapType, type TextureEntry } from './texture.ts'

/** Version 2 adds `farScale`. A database without one is still saved as 1, so that older releases open it. */
const LATEST_VERSION = 2

/** JSON has no infinity, so an open end is `null`. */
export type SavedGradientRule = Omit<GradientRule, 'altitude'> & { altitude?: (number | null)[] }

/** A saved `TextureDatabase`. Every later release opens it. */
export interface TextureDatabaseJSON {
  version: number
  textures: TextureEntry[]
  groups: MapGroup[]
  maps: { texture: string; type: MapType; url: string; group?: string }[]
  biomes: { id: number; altitude: AltitudeRule[]; gradient: SavedGradientRule[] }[]
}

interface Rules {
  altitude: readonly AltitudeRule[]
  gradient: readonly GradientRule[]
}

/** What saving and opening use of a database. */
interface Tables {
  getTextures(): TextureEntry[]
  getGroups(): MapGroup[]
  getMaps(): MapEntry[]
  getBiomes(): number[]
  getBiome(biome: number): Rules
  addTexture(name: string, settings: Omit<TextureEntry, 'name'>): void
  addGroup(name: string, group: Omit<MapGroup, 'name'>): void
  addMap(texture: string, type: MapType, url: string, group?: string): void
  setRules(biome: number, rules: Rules): void
}

function urlOf({ texture, type, source }: MapEntry): string {
  const url = typeof source === 'string' ? source : !isTexture(source) && 'src' in source && source.src
  if (url && !/^\s*blob:/i.test(url)) return url
  const problem = url ? 'has a blob: URL, which ends with this page' : 'has no URL'
  throw new TerrainError(
    'invalid-option',
    `The ${type} map of texture ${show(texture)} ${problem}, so it cannot be saved. Give it a lasting URL, or a data: URL.`,
  )
}

/** An infinite bound at its natural end is saved as no bound, and at the other end as the largest number. */
const finite = (bound: number): number => Math.max(-Number.MAX_VALUE, Math.min(Number.MAX_VALUE, bound))

function saveAltitudeRule({ upTo = Infinity, texture }: AltitudeRule): AltitudeRule {
  return upTo === Infinity ? { texture } : { upTo: finite(upTo), texture }
}

function saveGradientRule({ slope, altitude, texture }: GradientRule): SavedGradientRule {
  if (!altitude) return { slope: [...slope], texture }
  const [from, to] = altitude
  const ends = [from === -Infinity ? null : finite(from), to === Infinity ? null : finite(to)]
  return { slope: [...slope], altitude: ends, texture }
}

function openGradientRule({ altitude, ...rule }: SavedGradientRule): GradientRule {
  return { ...rule, altitude: altitude?.map((end, i) => end ?? (i === 0 ? -Infinity : Infinity)) }
}

export function writeJSON(database: Tables): TextureDatabaseJSON {
  const textures = database.getTextures()
  return {
    version: textures.some(({ farScale }) => farScale !== undefined) ? 2 : 1,
    textures: textures.map((texture) => ({ ...texture })),
    groups: database.getGroups().map((group) => ({ ...group })),
    maps: database.getMaps().map((map) => {
      const { texture, type, group } = map
      return { texture, type, url: urlOf(map), ...(group !== undefined && { group }) }
    }),
    biomes: database.getBiomes().map((id) => {
      const { altitude, gradient } = database.getBiome(id)
      return { id, altitude: altitude.map(saveAltitudeRule), gradient: gradient.map(saveGradientRule) }
    }),
  }
}

function checkVersion(version: unknown): void {
  if (version === 1 || version === LATEST_VERSION) return
  const cure = Number(version) > LATEST_VERSION ? 'Update pickable-scene.' : 'Pass what toJSON() gave.'
  const message = `The texture database has format version ${show(version)}, and this release opens up to ${LATEST_VERSION}.`
  throw new TerrainError('invalid-json', `${message} ${cure}`)
}

const notSaved = (problem: string, cause?: unknown): TerrainError =>
  new TerrainError('invalid-json', `This is not a saved texture database: ${problem}`, { cause })

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null

/** Refuses a list that is missing, or that holds anything but objects. */
function checkLists(owner: string, holder: object, names: string[]): void {
  for (const name of names) {
    const list: unknown = Reflect.get(holder, name)
    if (!Array.isArray(list)) throw notSaved(`${owner} has no list ${show(name)}.`)
    const stray = list.findIndex((entry) => !isObject(entry))
    if (stray >= 0) throw notSaved(`entry ${stray} of ${show(name)} is ${show(list[stray])}.`)
  }
}

export function readJSON<Database extends Tables>(json: unknown, database: Database): Database {
  try {
    // trim() also drops a byte order mark.
    const saved = (typeof json === 'string' ? JSON.parse(json.trim()) : json) as TextureDatabaseJSON
    if (!isObject(saved)) throw notSaved(`it is ${show(saved)}.`)
    checkVersion(saved.version)
    checkLists('it', saved, ['textures', 'groups', 'maps', 'biomes'])
    for (const biome of saved.biomes) checkLists(`biome ${show(biome.id)}`, biome, ['altitude', 'gradient'])
    for (const { name, ...settings } of saved.textures) database.addTexture(name, settings)
    for (const { name, ...group } of saved.groups) database.addGroup(name, group)
    for (const { texture, type, url, group } of saved.maps) database.addMap(texture, type, url, group)
    for (const { id, altitude, gradient } of saved.biomes) {
      const earlier = database.getBiome(id)
      database.setRules(id, {
        altitude: [...earlier.altitude, ...altitude],
        gradient: [...earlier.gradient, ...gradient.map(openGradientRule)],
      })
    }
    return database
  } catch (cause) {
    if (cause instanceof TerrainError) throw cause
    throw notSaved(String(cause), cause)
  }
}
