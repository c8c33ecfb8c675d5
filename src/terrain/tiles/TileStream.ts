import { nextTask } from '../../tasks/steps.ts'
import { TerrainError } from '../TerrainError.ts'
import { createFunctionSource } from './functionSource.ts'
import { Opening } from './Opening.ts'
import type { TiledTerrainOptions } from './options.ts'
import { planTiles } from './planTiles.ts'
import { SharedLook } from './SharedLook.ts'
import { fitSkirts } from './skirts.ts'
import type { Tile } from './Tile.ts'
import { TileBuilder, type BuilderHost } from './TileBuilder.ts'
import { apronFor, drawnBytesOf, type TileGround } from './TileGround.ts'
import { TileStore } from './TileStore.ts'
import { exists, keyAt, type TileKey } from './Tiling.ts'
import { WebSource } from './WebSource.ts'

const DEFAULT_MEMORY = 2 ** 28

/** The share of the memory that a view's tiles may take. The rest is for those that they are about to replace. */
const PLANNED_SHARE = 0.6

/** Milliseconds between two turns at baking the tiles that no camera sees yet. */
const SPARE_TURN_MS = 100

/** The object in the scene that a stream serves. */
export interface StreamHost extends BuilderHost {
  /** Some tiles take the place of others. */
  swap(leaving: TileGround[], joining: TileGround[]): void
  changed(): void
  failed(error: unknown): void
}

/** Someone who waits on the stream. */
interface Waiter {
  /** The tiles that have to be loaded and kept for them. */
  tiles: Tile[]
  isDone(): boolean
  resolve(): void
}

/** Keeps the drawn tiles in step with the views. All its work is done between frames, in short tasks. */
export class TileStream {
  readonly store: TileStore
  readonly look: SharedLook
  /** What is drawn. */
  grounds: TileGround[] = []
  readonly #host: StreamHost
  readonly #builder: TileBuilder
  readonly #opening = new Opening()
  readonly #cellPixels: number
  readonly #memoryLimit: number
  readonly #waiters = new Set<Waiter>()
  #shown = new Set<Tile>()
  /** The most bytes that the files of one tile have taken so far. */
  #dataBytes = 0
  #isOpen = false
  #isDue = false
  /** Whether the last step left nothing to load, build or show. */
  #isSettled = true
  #openingTimer: ReturnType<typeof setTimeout> | undefined
  #bakingTimer: ReturnType<typeof setTimeout> | undefined

  /** It loads nothing until it is opened. */
  constructor(options: TiledTerrainOptions, host: StreamHost) {
    const { tiles, imagery, cellPixels = imagery ? 2 : 4, memoryLimit = DEFAULT_MEMORY } = options
    const source =
      typeof tiles === 'function' ? createFunctionSource(tiles, options) : new WebSource(tiles, options)
    this.#host = host
    this.#cellPixels = cellPixels
    this.#memoryLimit = memoryLimit
    this.look = new SharedLook(options, source)
    this.store = new TileStore(source, {
      arrived: (tile) => this.#onArrival(tile),
      failed: (error) => host.failed(error),
      progressed: () => this.wake(),
    })
    this.#builder = new TileBuilder(this.store, this.look.state, host)
  }

  get isOpen(): boolean {
    return this.#isOpen
  }

  open(): void {
    if (this.#isOpen) return
    this.#isOpen = true
    this.look.state.open({ changed: () => this.#followLook(), failed: (error) => this.#host.failed(error) })
  }

  close(): void {
    this.#isOpen = false
    clearTimeout(this.#openingTimer)
    clearTimeout(this.#bakingTimer)
    this.#bakingTimer = undefined
    this.look.state.close()
    this.#show([])
    this.store.clear()
    for (const waiter of this.#waiters) waiter.resolve()
    this.#waiters.clear()
  }

  /** Has a step taken soon. */
  wake(): void {
    if (this.#isDue) return
    this.#isDue = true
    void nextTask().then(() => {
      this.#isDue = false
      return this.#isOpen && this.#step()
    })
  }

  async settled(): Promise<void> {
    const { state } = this.look
    do {
      await Promise.all(state.loadingMaps().map((source) => source.settled))
      await this.#waitFor([], () => this.#isSettled && !this.#isDue)
    } while (state.loadingMaps().length > 0)
  }

  /** The finest ground in memory at a place. */
  groundAt(x: number, z: number): TileGround | undefined {
    const tile = this.look.isReady ? this.store.coverOf(keyAt(this.store.tiling, 0, x, z)) : undefined
    if (!tile) return undefined
    if (!tile.ground) this.wake()
    else if (!this.#shown.has(tile)) tile.ground.catchUp()
    return this.#builder.groundOf(tile)
  }

  /** Loads the finest tiles there are at a place, and gives the altitude there. */
  async loadHeight(x: number, z: number): Promise<number | null> {
    const { store } = this
    for (let level = 0; level <= store.tiling.coarsestLevel;) {
      if (!this.#isOpen) throw new TerrainError('disposed', 'This terrain was disposed; create a new one.')
      const { tiling } = store
      const tiles = this.#keysAround(level, x, z).map((key) => store.use(key))
      if (tiles.length === 0) break
      await this.#waitFor(
        tiles,
        () => tiles.every(({ heights }) => heights.isSettled) && (this.look.isReady || !tiles[0].data),
      )
      // The first tile of all tells how tiles are laid out.
      if (!this.#isOpen || tiling !== store.tiling) continue
      if (tiles[0].data) {
        const ground = this.#builder.groundOf(tiles[0])
        if (ground.catchUp() && this.#shown.has(tiles[0])) this.#refit()
        this.wake()
        return ground.heightAt(x, z)
      }
      level++
    }
    return null
  }

  /** The tile that holds a place, and then those whose pixels bear on it. */
  #keysAround(level: number, x: number, z: number): TileKey[] {
    const { tiling } = this.store
    const reach = tiling.hasPixels ? (tiling.sizeX * 2 ** level) / tiling.cells : 0
    const corners = [0, 1, 2, 3].map((i) =>
      keyAt(tiling, level, x + (i & 1 ? reach : -reach), z + (i & 2 ? reach : -reach)),
    )
    const own = keyAt(tiling, level, x, z)
    return exists(tiling, own) ? [own, ...corners.filter((key) => exists(tiling, key))] : []
  }

  /** Also resolves when the stream is closed. */
  async #waitFor(tiles: Tile[], isDone: () => boolean): Promise<void> {
    if (!this.#isOpen) return
    this.wake()
    await new Promise<void>((resolve) => this.#waiters.add({ tiles, isDone, resolve }))
  }

  #onArrival(tile: Tile): void {
    this.#builder.noteArrival()
    this.#opening.noteArrival()
    this.#dataBytes = Math.max(this.#dataBytes, tile.loadedBytes)
    if (this.look.admitBiomes(tile.data?.biomes?.ids)) this.#followLook()
  }

  #followLook(): void {
    const { look, store } = this
    look.admitBiomes()
    look.placeOverlays()
    const apron = apronFor(look.state.model, store.tiling)
    const isTooNarrow = (ground?: TileGround): boolean => ground !== undefined && ground.frame.apron < apron
    if (this.grounds.some(isTooNarrow)) this.#show([])
    for (const tile of store.all()) {
      // Ground that is half made has the old apron too.
      if (!tile.ground || isTooNarrow(tile.ground)) tile.dropGround()
      tile.ground?.followLook()
    }
    this.wake()
    this.#host.changed()
  }

  #maxTiles(): number {
    const { tiling } = this.store
    const side = tiling.cells + 1 + 2 * apronFor(this.look.state.model, tiling)
    // A quadtree has a third as many tiles again above its leaves, of which only the data is kept.
    const bytes = drawnBytesOf(side) + (4 / 3) * this.#dataBytes
    return Math.max(Math.floor((PLANNED_SHARE * this.#memoryLimit) / bytes), 1)
  }

  #step(): void {
    const { store, look } = this
    const plan = planTiles(store, {
      views: this.#host.views(),
      cellPixels: this.#cellPixels,
      maxTiles: this.#maxTiles(),
      shown: this.#shown,
    })
    const awaited = [...this.#waiters].flatMap(({ tiles }) => tiles)
    const surveyed =
      plan.wanted.length + awaited.length > 0 ? look.survey(store, () => this.wake()) : undefined
    const wanted = new Set([
      ...awaited,
      ...plan.wanted.slice(0, 1),
      ...(surveyed ? [surveyed] : []),
      ...plan.wanted,
    ])
    store.request(wanted)

    const hasLoaded = [...wanted].every((tile) => tile.isSettled)
    const wait = hasLoaded || this.#shown.size > 0 ? 0 : this.#opening.timeLeft
    const toBuild = wait > 0 ? plan.leaves.filter(({ data }) => data) : plan.toShow
    const isBuilt = look.isReady ? this.#builder.build(toBuild) : toBuild.length === 0
    if (isBuilt && wait <= 0) this.#show(toBuild)
    if (!this.#isOpen) return
    store.trim(this.#memoryLimit, wanted, new Set([...this.#shown, ...toBuild]))

    clearTimeout(this.#openingTimer)
    if (wait > 0) this.#openingTimer = setTimeout(() => this.wake(), wait)
    else if (isBuilt) this.#bakeUnseenLater()
    if (!isBuilt && look.isReady) this.wake()
    this.#isSettled = isBuilt && hasLoaded
    for (const waiter of this.#waiters) if (waiter.isDone() && this.#waiters.delete(waiter)) waiter.resolve()
  }

  /** Tiles beside the view are baked one by one, so that a turn of the camera finds them ready. */
  #bakeUnseenLater(): void {
    this.#bakingTimer ??= setTimeout(() => {
      this.#bakingTimer = undefined
      if (this.#builder.bakeOne(this.grounds)) this.#bakeUnseenLater()
    }, SPARE_TURN_MS)
  }

  #show(tiles: Tile[]): void {
    const grounds = tiles.flatMap(({ ground }) => ground ?? [])
    const [before, after] = [new Set(this.grounds), new Set(grounds)]
    const leaving = this.grounds.filter((ground) => !after.has(ground))
    const joining = grounds.filter((ground) => !before.has(ground))
    const haveChanged = this.#builder.takeChanges()
    if (leaving.length + joining.length === 0 && !haveChanged) return
    this.#shown = new Set(tiles)
    this.grounds = grounds
    this.#host.swap(leaving, joining)
    this.#refit()
  }

  #refit(): void {
    fitSkirts(this.grounds)
    this.#host.changed()
  }
}
