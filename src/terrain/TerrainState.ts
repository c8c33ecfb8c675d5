import { runInSlices, runNow } from '../tasks/steps.ts'
import { Draping } from './Draping.ts'
import { Ground, type Grids } from './ground/Ground.ts'
import type { LoadedMap } from './load/maps.ts'
import { layoutOf, planGrids, type Basis, type GridPlan } from './load/planGrids.ts'
import { isLoading, throwIfAborted, throwIfFailed, untilAborted, type Source } from './load/Source.ts'
import { Sources } from './load/Sources.ts'
import { UpdateQueue, type Changes, type Needs } from './load/UpdateQueue.ts'
import { checkBeforeLoading, createModel, type Model } from './model.ts'
import { mergeOptions, type TerrainOptions } from './options.ts'
import type { Drape } from './overlay/Drape.ts'
import type { Overlay } from './overlay/Overlay.ts'
import { flattenDatabase, isPlainColor, texturesInUse, type FlatTexture } from './rules/factory.ts'
import { databaseOf, hasBuiltInRules, reopenedBuiltInRules } from './rules/fromOptions.ts'
import type { BiomeRules } from './rules/rule.ts'
import type { MapEntry } from './rules/texture.ts'
import type { TextureDatabase } from './rules/TextureDatabase.ts'
import { TerrainError } from './TerrainError.ts'

/** Whom a state tells of what happens between calls. */
export interface StateListener {
  /** An update was applied, the database was edited, or a map arrived. */
  changed(): void
  /** A map failed that no update was waiting for. */
  failed(error: unknown): void
}

const texturesOf = (options: TerrainOptions, painted: readonly string[] = []): FlatTexture[] =>
  texturesInUse(flattenDatabase(databaseOf(options)), [...painted, ...(options.paint?.textures ?? [])])

const hasMapsOrGrain = (database: TextureDatabase): boolean =>
  database.getMaps().length > 0 || database.getTextures().some(({ grain }) => grain)

/**
 * A terrain with no scene and no GPU: its ground, its model and what it loads. It applies updates and follows its
 * database. Until it is opened it holds nothing that has to be freed, as React requires of what a render makes.
 */
export class TerrainState {
  readonly ground: Ground
  readonly sources: Sources
  /** Grows whenever a map arrives. */
  mapsVersion = 0
  #model: Model
  #basis: Basis
  #listener: StateListener | undefined
  #unsubscribe: (() => void) | undefined
  /** The sources of the maps and overlays in use. */
  #maps: Source[] = []
  /** Whether the database may have been edited since the model's palette was made. */
  #isPaletteStale = false
  #isCatchingUp = false
  /** Whether the edit to the database that is under way is the terrain's own. */
  #isExtendingRules = false
  readonly #draping = new Draping()
  /** Not at once, since a drape may be made within a frame. */
  readonly #reportLater = (error: unknown): void => queueMicrotask(() => this.#listener?.failed(error))
  readonly #updates = new UpdateQueue({
    options: () => this.#model.options,
    check: (options, changes) => checkBeforeLoading(options, changes, this.ground.edited.has('biomes')),
    require: (options) => this.#require(options),
    apply: (changes, signal) => this.#apply(changes, signal),
    keepOnly: (sources) => this.#keepOnly(sources),
  })

  private constructor(ground: Ground, basis: Basis, model: Model, sources: Sources) {
    this.ground = ground
    this.#basis = basis
    this.#model = model
    this.sources = sources
  }

  /** Loads all that the options name. The first failure ends every other download. */
  static async load(
    options: TerrainOptions,
    sources = new Sources(),
    stop?: AbortSignal,
  ): Promise<TerrainState> {
    const signal = AbortSignal.any([options.signal, stop].filter((given) => given !== undefined))
    try {
      checkBeforeLoading(options, options)
      const needs = [
        ...sources.grids(options).sources,
        ...sources.maps(texturesOf(options)),
        ...sources.overlays(options),
      ]
      throwIfAborted(signal)
      const loads = needs.map((source) => source.settled.then(() => throwIfFailed([source])))
      await untilAborted(Promise.all(loads), signal)
      const plan = await runInSlices(planGrids(options, sources.grids(options)), () => throwIfAborted(signal))
      return TerrainState.#fromPlan(options, plan, sources)
    } catch (error) {
      sources.abort()
      throw error
    }
  }

  /** For options that name no file. */
  static now(options: TerrainOptions): TerrainState {
    const sources = new Sources()
    checkBeforeLoading(options, options)
    return TerrainState.#fromPlan(options, runNow(planGrids(options, sources.grids(options))), sources)
  }

  static #fromPlan(options: TerrainOptions, { replaced, basis }: GridPlan, sources: Sources): TerrainState {
    const ground = new Ground(replaced as Grids)
    const database = databaseOf(options, basis.fittedRules, ground.grids.biomes?.ids)
    return new TerrainState(
      ground,
      basis,
      createModel(withoutCall(options), database, basis.heightmap.geo),
      sources,
    )
  }

  get model(): Model {
    if (this.#isPaletteStale) {
      this.#isPaletteStale = false
      this.#model = { ...this.#model, palette: flattenDatabase(this.#model.database, this.#model.palette) }
    }
    return this.#model
  }

  /** The overlays that have arrived, placed on the ground. */
  get drape(): Drape | undefined {
    return this.#draping.of(this, this.#reportLater)
  }

  /** The textures that a rule or the paint names. */
  get texturesInUse(): FlatTexture[] {
    return texturesInUse(this.model.palette, this.ground.grids.paint?.textures)
  }

  /** Undefined for a map that has not arrived. */
  imageOf(map: MapEntry['source']): LoadedMap | undefined {
    return this.sources.imageOf(map)
  }

  /** The same ground and database, with a life of its own. `options` take the place of its own, and name the same files. */
  clone(options?: TerrainOptions): TerrainState {
    const copy = new TerrainState(this.ground.clone(), this.#basis, this.model, this.sources.clone())
    if (!options) return copy
    checkBeforeLoading(options, options)
    copy.#commit(options, options, runNow(copy.#plan(options, options)))
    return copy
  }

  /** One tile of a tiled terrain that looks like this one and uses its maps. It is never opened: see `copyLook`. */
  forTile(ground: Ground, place: Pick<Model, 'geo' | 'tile'>): TerrainState {
    return new TerrainState(ground, this.#basis, { ...this.model, ...place }, this.sources)
  }

  /** Brings a state from `forTile` up to date with the one that made it. `imagery` goes under that one's overlays. */
  copyLook(look: TerrainState, imagery?: Overlay): void {
    const { geo, tile } = this.#model
    const { options } = look.model
    const overlays = imagery ? [imagery, ...(options.overlays ?? [])] : options.overlays
    this.#model = { ...look.model, options: { ...options, overlays }, geo, tile }
    this.mapsVersion = look.mapsVersion
  }

  /** Starts to follow the database, also after `close`. */
  open(listener: StateListener): void {
    this.#listener = listener
    this.#follow()
  }

  /** Stops every load. Updates under way reject with `'disposed'`. */
  close(): void {
    this.#listener = undefined
    this.#unsubscribe?.()
    this.#unsubscribe = undefined
    this.#updates.cancel(new TerrainError('disposed', 'The terrain was disposed during this update.'))
    this.#maps = []
    this.sources.stop()
  }

  update(changes: Changes): Promise<void> {
    return this.#updates.push(changes)
  }

  /** The maps in use that have neither arrived nor failed. */
  loadingMaps(): Source[] {
    if (this.#isCatchingUp) this.followMaps()
    return this.#maps.filter(isLoading)
  }

  /** Loads the maps that the rules and the paint now call for, and aborts those that they no longer do. */
  followMaps(): void {
    if (!this.#listener) return
    const known = new Set(this.#maps)
    this.#maps = [...this.sources.maps(this.texturesInUse), ...this.sources.overlays(this.#model.options)]
    for (const source of this.#maps) {
      if (!known.has(source) && source.status !== 'ready')
        void source.settled.then(() => this.#onMapSettled(source))
    }
    this.#keepOnly(this.#updates.sources)
  }

  /** Undefined where the rules are the user's own. */
  get builtInRules(): BiomeRules | undefined {
    const { options, database } = this.#model
    return hasBuiltInRules(options) ? this.#basis.fittedRules : reopenedBuiltInRules.get(database)
  }

  /** Gives the built-in rules to a biome that is painted for the first time. */
  extendRules(biome: number): void {
    const { database } = this.#model
    const rules = this.builtInRules
    if (!rules || database.getBiomes().includes(biome)) return
    this.#isExtendingRules = this.#isPaletteStale = true
    try {
      database.setRules(biome, rules)
    } finally {
      this.#isExtendingRules = false
    }
  }

  #onMapSettled(source: Source): void {
    if (!this.#maps.includes(source)) return
    if (source.status === 'failed') return this.#listener?.failed(source.error)
    this.mapsVersion++
    this.#listener?.changed()
  }

  #keepOnly(awaited: Source[]): void {
    if (!this.#listener) return this.sources.stop()
    const { options, palette } = this.model
    // The maps of a texture that has lost its rules are kept, since an editor may soon give it new ones.
    const inForce = [
      ...this.sources.grids(options).sources,
      ...this.#maps,
      ...this.sources.loadedMaps(palette.textures),
    ]
    this.sources.keepOnly([...inForce, ...awaited])
  }

  /** A map that is in use already is none of an update's business, whether it is late or has failed. */
  #require(options: TerrainOptions): Needs {
    if (this.#isCatchingUp) this.followMaps()
    const { heightmap, sources: grids } = this.sources.grids(options)
    if (heightmap) layoutOf(heightmap, options)
    const textures = texturesOf(options, this.ground.grids.paint?.textures)
    const maps = [...this.sources.maps(textures), ...this.sources.overlays(options)]
    return { grids, maps: maps.filter((source) => !this.#maps.includes(source)) }
  }

  #plan(options: TerrainOptions, given: Changes): ReturnType<typeof planGrids> {
    return planGrids(options, this.sources.grids(options), { ground: this.ground, basis: this.#basis, given })
  }

  async #apply(changes: Changes[], signal: AbortSignal): Promise<void> {
    const given: Changes = Object.assign({}, ...changes)
    const merge = (): TerrainOptions => changes.reduce(mergeOptions, this.#model.options)
    let plan = await runInSlices(this.#plan(merge(), given), () => throwIfAborted(signal))
    throwIfAborted(signal)
    // Meanwhile the ground or the database may have been edited.
    const options = merge()
    if (plan.readAt !== undefined && plan.readAt !== this.ground.revision)
      plan = runNow(this.#plan(options, given))
    this.#commit(options, given, plan)
    this.#follow()
    this.#listener?.changed()
  }

  /** Changes nothing unless it succeeds. */
  #commit(options: TerrainOptions, given: Changes, { replaced, layout, basis }: GridPlan): void {
    const old = this.model
    const biomes = replaced.biomes === undefined ? this.ground.grids.biomes : replaced.biomes
    const isRefitted =
      hasBuiltInRules(options) && (basis.fittedRules !== this.#basis.fittedRules || 'biomes' in replaced)
    const isRedefined = ['database', 'textures', 'biomes'].some((name) => name in given)
    const database =
      isRedefined || isRefitted ? databaseOf(options, basis.fittedRules, biomes?.ids) : old.database
    this.#model = createModel(withoutCall(options), database, basis.heightmap.geo, old)
    this.#basis = basis
    this.ground.replace(replaced)
    this.ground.resize(layout)
  }

  #follow(): void {
    this.#unsubscribe?.()
    this.#unsubscribe = this.#model.database.subscribe(() => this.#onDatabaseEdit())
    this.#isPaletteStale = true
    this.followMaps()
  }

  /** Rules take effect at once. Maps that they newly call for are loaded after the last edit of a batch. */
  #onDatabaseEdit(): void {
    if (this.#isExtendingRules) return
    const { options, database, palette } = this.#model
    reopenedBuiltInRules.delete(database)
    // Once edited, the database says more than the `textures` and `biomes` it was made from.
    this.#model = { ...this.#model, options: mergeOptions(options, { database }) }
    this.#isPaletteStale = true
    // The shader for plain colours cannot draw the new texture, and a frame may come before the batch ends.
    if (palette.textures.every(isPlainColor) && hasMapsOrGrain(database)) this.#listener?.changed()
    if (this.#isCatchingUp) return
    this.#isCatchingUp = true
    queueMicrotask(() => {
      this.#isCatchingUp = false
      this.followMaps()
      this.#listener?.changed()
    })
  }
}

/** A signal and a progress callback belong to one call. */
const withoutCall = (options: TerrainOptions): TerrainOptions => mergeOptions(options, {})
