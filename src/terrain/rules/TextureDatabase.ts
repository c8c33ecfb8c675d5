import { show } from '../../units/PickError.ts'
import { checkChoice, checkNumber, checkObject } from '../check.ts'
import { TerrainError } from '../TerrainError.ts'
import { readJSON, writeJSON, type TextureDatabaseJSON } from './json.ts'
import { checkBiome, storedAltitudeRule, storedGradientRule } from './rule.ts'
import type { AltitudeRule, BiomeRules, GradientRule } from './rule.ts'
import { MAP_TYPES, MAX_TEXTURES, SETTINGS, mapSize, storedSource, storedTexture } from './texture.ts'
import type { MapEntry, MapGroup, MapSource, MapType } from './texture.ts'
import type { TextureDefinition, TextureEntry, TextureSettings } from './texture.ts'

/** A rule, and where it stands. */
export type RuleEntry = { biome: number; index: number } & (
  ({ kind: 'altitude' } & AltitudeRule) | ({ kind: 'gradient' } & GradientRule)
)

type Rules = Required<BiomeRules>

function checkNewName(kind: string, name: string, taken: Map<string, unknown>): void {
  if (typeof name !== 'string') {
    throw new TerrainError('invalid-option', `A ${kind}'s name must be a string; got ${show(name)}.`)
  }
  if (taken.has(name)) throw new TerrainError('duplicate', `There is already a ${kind} named ${show(name)}.`)
}

function where<Row extends object>(rows: Row[], query: { [Key in keyof Row]?: Row[Key] }): Row[] {
  const wanted = Object.entries(query).filter(([, value]) => value !== undefined)
  return rows.filter((row) => wanted.every(([key, value]) => row[key as keyof Row] === value))
}

/**
 * Textures, their maps, groups of maps, and each biome's rules. An edit is checked whole before anything
 * changes, so one that throws a `TerrainError` leaves the database as it was. Terrains follow edits.
 */
export class TextureDatabase {
  readonly #textures = new Map<string, TextureEntry>()
  readonly #groups = new Map<string, MapGroup>()
  readonly #biomes = new Map<number, Rules>()
  readonly #listeners = new Set<() => void>()
  #maps: MapEntry[] = []

  static from(definition: {
    textures?: Readonly<Record<string, TextureDefinition>>
    biomes?: Readonly<Record<number, BiomeRules>>
  }): TextureDatabase {
    const { textures = {}, biomes = {} } = definition
    checkObject('textures', textures)
    checkObject('biomes', biomes)
    const database = new TextureDatabase()
    for (const [name, texture] of Object.entries(textures)) database.addTexture(name, texture)
    for (const [id, rules] of Object.entries(biomes)) {
      database.setRules(checkBiome(/^\d+$/.test(id) ? Number(id) : id), rules)
    }
    return database
  }

  /** Opens what `toJSON` gave in this or any earlier release, as text or parsed. */
  static fromJSON(json: unknown): TextureDatabase {
    return readJSON(json, new TextureDatabase())
  }

  /** Refuses a map that has no lasting URL. */
  toJSON(): TextureDatabaseJSON {
    return writeJSON(this)
  }

  /** Calls `listener` after each edit, until the returned function is called. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  addTexture(name: string, definition: TextureDefinition = {}): void {
    checkNewName('texture', name, this.#textures)
    checkObject(`Texture ${show(name)}`, definition, [...MAP_TYPES, ...SETTINGS])
    if (this.#textures.size === MAX_TEXTURES) {
      const message = `Texture ${show(name)} is one too many: a database holds up to ${MAX_TEXTURES}.`
      throw new TerrainError('too-large', message)
    }
    const entry = storedTexture(name, definition)
    const maps = MAP_TYPES.flatMap((type) => {
      const source = definition[type]
      return source === undefined ? [] : [this.#storedMap(name, type, source)]
    })
    this.#textures.set(name, entry)
    this.#maps.push(...maps)
    this.#edited()
  }

  /** Changes the settings given. One given as `undefined` goes back to its default. */
  updateTexture(name: string, settings: TextureSettings): void {
    const entry = this.#needTexture(name, 'updateTexture')
    checkObject(`The update of texture ${show(name)}`, settings, SETTINGS)
    this.#textures.set(name, storedTexture(name, { ...entry, ...settings }))
    this.#edited()
  }

  getTexture(name: string): TextureEntry | undefined {
    return this.#textures.get(name)
  }

  /** In the order they were added. */
  getTextures(): TextureEntry[] {
    return [...this.#textures.values()]
  }

  /** Also removes its maps, and the rules that name it. Returns whether it was there. */
  removeTexture(name: string): boolean {
    if (!this.#textures.delete(name)) return false
    this.#maps = this.#maps.filter((map) => map.texture !== name)
    const stays = (rule: { texture: string }): boolean => rule.texture !== name
    for (const [biome, { altitude, gradient }] of this.#biomes) {
      this.#store(biome, { altitude: altitude.filter(stays), gradient: gradient.filter(stays) })
    }
    return this.#edited()
  }

  addMap(texture: string, type: MapType, source: MapSource, group?: string): void {
    this.#needTexture(texture, 'A map')
    checkChoice('A map type', type, MAP_TYPES)
    if (this.getMap(texture, type)) {
      throw new TerrainError(
        'duplicate',
        `Texture ${show(texture)} already has its ${type} map; remove it first.`,
      )
    }
    this.#maps.push(this.#storedMap(texture, type, source, group))
    this.#edited()
  }

  getMap(texture: string, type: MapType): MapEntry | undefined {
    return this.#maps.find((map) => map.texture === texture && map.type === type)
  }

  /** The maps that match every field of `query`. */
  getMaps(query: { texture?: string; type?: MapType; group?: string } = {}): MapEntry[] {
    return where(this.#maps, query)
  }

  /** Returns whether it was there. */
  removeMap(texture: string, type: MapType): boolean {
    const map = this.getMap(texture, type)
    this.#maps = this.#maps.filter((other) => other !== map)
    return map !== undefined && this.#edited()
  }

  addGroup(name: string, group: Omit<MapGroup, 'name'>): void {
    checkNewName('group', name, this.#groups)
    checkObject(`Group ${show(name)}`, group, ['width', 'height', 'format'])
    for (const side of ['width', 'height'] as const) {
      checkNumber(`The ${side} of group ${show(name)}`, group[side], { min: 1, whole: true })
    }
    this.#groups.set(name, Object.freeze({ name, ...group }))
    this.#edited()
  }

  getGroup(name: string): MapGroup | undefined {
    return this.#groups.get(name)
  }

  getGroups(): MapGroup[] {
    return [...this.#groups.values()]
  }

  /** Also removes its maps. Returns whether it was there. */
  removeGroup(name: string): boolean {
    if (!this.#groups.delete(name)) return false
    this.#maps = this.#maps.filter((map) => map.group !== name)
    return this.#edited()
  }

  /** Adds a rule after the biome's others of its kind: a gradient rule if it has a `slope`. */
  addRule(biome: number, rule: AltitudeRule | GradientRule): void {
    checkObject('A rule', rule, undefined, 'invalid-rule')
    const { altitude, gradient } = this.getBiome(biome)
    if ('slope' in rule) this.setRules(biome, { altitude, gradient: [...gradient, rule] })
    else this.setRules(biome, { altitude: [...altitude, rule], gradient })
  }

  /** Replaces all of a biome's rules. */
  setRules(biome: number, rules: BiomeRules): void {
    checkBiome(biome)
    checkObject(`Biome ${biome}`, rules, ['altitude', 'gradient'], 'invalid-rule')
    const { altitude = [], gradient = [] } = rules
    if (![altitude, gradient].every(Array.isArray)) {
      throw new TerrainError(
        'invalid-rule',
        `The altitude and gradient of biome ${biome} must be arrays of rules.`,
      )
    }
    const stored = {
      altitude: altitude.map((rule) => storedAltitudeRule(biome, rule)),
      gradient: gradient.map((rule) => storedGradientRule(biome, rule)),
    }
    for (const { texture } of [...stored.altitude, ...stored.gradient]) {
      this.#needTexture(texture, `A rule of biome ${biome}`)
    }
    this.#store(biome, stored)
    this.#edited()
  }

  /** A biome's rules, in the order given. */
  getBiome(biome: number): Required<BiomeRules> {
    return this.#biomes.get(biome) ?? { altitude: [], gradient: [] }
  }

  /** The ids of the biomes that have rules, ascending. */
  getBiomes(): number[] {
    return [...this.#biomes.keys()].toSorted((a, b) => a - b)
  }

  /** The rules that match every field of `query`. */
  getRules(query: { biome?: number; kind?: RuleEntry['kind']; texture?: string } = {}): RuleEntry[] {
    const rules = this.getBiomes().flatMap((biome): RuleEntry[] => {
      const { altitude, gradient } = this.getBiome(biome)
      return [
        ...altitude.map((rule, index) => ({ biome, kind: 'altitude' as const, index, ...rule })),
        ...gradient.map((rule, index) => ({ biome, kind: 'gradient' as const, index, ...rule })),
      ]
    })
    return where(rules, query)
  }

  /** Takes a sample's `biome` and `rule`. Later rules of the kind move up. Returns whether it was there. */
  removeRule(biome: number, { kind, index }: Pick<RuleEntry, 'kind' | 'index'>): boolean {
    checkChoice("A rule's kind", kind, ['altitude', 'gradient'])
    const rules = this.getBiome(biome)
    if (!rules[kind][index]) return false
    this.#store(biome, { ...rules, [kind]: rules[kind].toSpliced(index, 1) })
    return this.#edited()
  }

  #needTexture(name: string, user: string): TextureEntry {
    const entry = this.#textures.get(name)
    if (entry) return entry
    throw new TerrainError(
      'unknown-texture',
      `${user} names the unknown texture ${show(name)}; add it first.`,
    )
  }

  #storedMap(texture: string, type: MapType, given: MapSource, group?: string): MapEntry {
    const name = `The ${type} map of texture ${show(texture)}`
    const source = storedSource(name, given)
    if (group === undefined) return Object.freeze({ texture, type, source })
    const wanted = this.#groups.get(group)
    if (!wanted) throw new TerrainError('not-found', `${name} names the unknown group ${show(group)}.`)
    const { width, height } = mapSize(source) ?? wanted
    if (width !== wanted.width || height !== wanted.height) {
      const holds = `group ${show(group)} holds ${wanted.width}×${wanted.height}`
      throw new TerrainError('invalid-option', `${name} is ${width}×${height}, but ${holds}.`)
    }
    return Object.freeze({ texture, type, source, group })
  }

  #store(biome: number, { altitude, gradient }: Rules): void {
    const rules = Object.freeze({ altitude: Object.freeze(altitude), gradient: Object.freeze(gradient) })
    if (altitude.length + gradient.length > 0) this.#biomes.set(biome, rules)
    else this.#biomes.delete(biome)
  }

  #edited(): true {
    for (const listener of this.#listeners) listener()
    return true
  }
}
