import { nextTask, SLICE_MS } from '../../tasks/steps.ts'
import { TerrainError } from '../TerrainError.ts'
import { createFunctionSource } from './functionSource.ts'
import type { View } from './Lookout.ts'
import type { TiledTerrainOptions } from './options.ts'
import { planTiles } from './planTiles.ts'
import { SharedLook } from './SharedLook.ts'
import { fitSkirts } from './skirts.ts'
import { apronFor, drawnBytesOf, TileGround } from './TileGround.ts'
import { bytesOf, type TileData } from './TileSource.ts'
import { TileStore, type Tile } from './TileStore.ts'
import { exists, keyAt, type TileKey } from './Tiling.ts'
import { WebSource } from './WebSource.ts'

const DEFAULT_MEMORY = 2 ** 28

/** The share of the memory that a view's tiles may take. The rest is for those that they are about to replace. */
const PLANNED_SHARE = 0.6

/** The object in the scene that a stream serves. */
export interface StreamHost {
  views(): View[]
  /** Gives a tile its mesh. */
  prepare(ground: TileGround): void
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
  readonly #cellPixels: number
  readonly #memoryLimit: number
  readonly #waiters = new Set<Waiter>()
  #shown = new Set<Tile>()
  /** Those of the largest tile so far. */
  #dataBytes = 0
  #isOpen = false
  #isDue = false
  /** Whether the last step left nothing to load, build or show. */
  #isSettled = true
  /** Whether tiles have arrived that a drawn neighbour may have to take in. */
  #hasArrivals = false
  /** Whether the edge of a drawn tile has moved since the skirts were fitted. */
  #isFitStale = false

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
      arrived: (data) => this.#onArrival(data),
      failed: (error) => host.failed(error),
      progressed: () => this.wake(),
    })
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
    return this.#groundOf(tile)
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
        () => tiles.every((tile) => tile.isSettled) && (this.look.isReady || !tiles[0].data),
      )
      // The first tile of all tells how tiles are laid out.
      if (!this.#isOpen || tiling !== store.tiling) continue
      if (tiles[0].data) {
        const ground = this.#groundOf(tiles[0])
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

  #groundOf(tile: Tile): TileGround {
    return (tile.ground ??= new TileGround(this.store, tile.key, this.look.state))
  }

  #onArrival(data: TileData): void {
    this.#hasArrivals = true
    this.#dataBytes = Math.max(this.#dataBytes, bytesOf(data))
    if (this.look.admitBiomes(data.biomes?.ids)) this.#followLook()
  }

  #followLook(): void {
    const { look, store } = this
    look.admitBiomes()
    look.placeOverlays()
    const apron = apronFor(look.state.model, store.tiling)
    const isTooNarrow = (ground?: TileGround): boolean => ground !== undefined && ground.frame.apron < apron
    if (this.grounds.some(isTooNarrow)) this.#show([])
    for (const tile of store.all()) {
      if (isTooNarrow(tile.ground)) tile.dropGround()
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
    const deadline = performance.now() + SLICE_MS
    const views = this.#host.views()
    const plan = planTiles(store, {
      views,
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

    const isBuilt = look.isReady ? this.#build(plan.toShow, deadline) : plan.toShow.length === 0
    if (isBuilt) this.#show(plan.toShow)
    else if (look.isReady) this.wake()
    if (!this.#isOpen) return
    store.trim(this.#memoryLimit, wanted, new Set([...this.#shown, ...plan.toShow]))

    this.#isSettled = isBuilt && [...wanted].every((tile) => tile.isSettled)
    for (const waiter of this.#waiters) if (waiter.isDone() && this.#waiters.delete(waiter)) waiter.resolve()
  }

  /** Readies tiles to be shown, at least one and then until the deadline. Returns whether all are ready. */
  #build(tiles: Tile[], deadline: number): boolean {
    for (const tile of tiles) {
      const isShown = this.#shown.has(tile)
      if (isShown && !this.#hasArrivals) continue
      const ground = this.#groundOf(tile)
      const hasChanged = ground.catchUp()
      if (ground.view && !hasChanged) continue
      if (!ground.view) this.#host.prepare(ground)
      if (isShown) this.#isFitStale = true
      if (performance.now() > deadline) return false
    }
    this.#hasArrivals = false
    return true
  }

  #show(tiles: Tile[]): void {
    const grounds = tiles.flatMap(({ ground }) => ground ?? [])
    const [before, after] = [new Set(this.grounds), new Set(grounds)]
    const leaving = this.grounds.filter((ground) => !after.has(ground))
    const joining = grounds.filter((ground) => !before.has(ground))
    if (leaving.length + joining.length === 0 && !this.#isFitStale) return
    this.#shown = new Set(tiles)
    this.grounds = grounds
    this.#host.swap(leaving, joining)
    this.#refit()
  }

  #refit(): void {
    this.#isFitStale = false
    fitSkirts(this.grounds)
    this.#host.changed()
  }
}
