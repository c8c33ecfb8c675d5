import { untilAborted } from '../load/Source.ts'
import { Tile } from './Tile.ts'
import type { TileFile } from './TileFile.ts'
import type { TileData, TileSource } from './TileSource.ts'
import { idOf, lineageOf, type TileKey, type Tiling } from './Tiling.ts'

/** For heights, and as many again for imagery. */
const MAX_REQUESTS = 12

/** A timer that is set for weeks fires at once. */
const LONGEST_TIMER_MS = 60_000

export interface StoreListener {
  /** The tile's heights or its imagery have arrived. */
  arrived(tile: Tile): void
  failed(error: unknown): void
  /** A request has ended, or a failed file is due for another. */
  progressed(): void
}

/** The tiles in memory and on their way. */
export class TileStore {
  readonly source: TileSource
  /** The lowest and highest ground in any tile so far, and 0. */
  readonly altitudes = { min: 0, max: 0 }
  readonly #listener: StoreListener
  /** From the one that was wanted longest ago. */
  readonly #tiles = new Map<string, Tile>()
  readonly #loading = { heights: new Set<Tile>(), imagery: new Set<Tile>() }
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(source: TileSource, listener: StoreListener) {
    this.source = source
    this.#listener = listener
  }

  get tiling(): Tiling {
    return this.source.tiling
  }

  get bytes(): number {
    let sum = 0
    for (const tile of this.#tiles.values()) sum += tile.bytes
    return sum
  }

  all(): Iterable<Tile> {
    return this.#tiles.values()
  }

  find(key: TileKey): Tile | undefined {
    return this.#tiles.get(idOf(key))
  }

  /** Finds or adds a tile, and counts it as used now. */
  use(key: TileKey): Tile {
    const tile = this.find(key) ?? new Tile(key, this.source)
    this.#tiles.delete(tile.id)
    this.#tiles.set(tile.id, tile)
    return tile
  }

  /** The tile itself if it has arrived, and else the finest that has and holds it. */
  coverOf(key: TileKey): (Tile & { data: TileData }) | undefined {
    return this.#finestAround(key, (tile): tile is Tile & { data: TileData } => tile.data !== undefined)
  }

  /** As `coverOf`, for imagery. */
  imageryCoverOf(key: TileKey): Tile | undefined {
    if (!this.source.loadImagery) return undefined
    return this.#finestAround(key, (tile): tile is Tile => tile.imagery?.content !== undefined)
  }

  /** Loads these, the first ones first, and aborts every other request. */
  request(wanted: ReadonlySet<Tile>): void {
    const soonest = Math.min(this.#requestFiles('heights', wanted), this.#requestFiles('imagery', wanted))
    const wait = Math.min(soonest - performance.now(), LONGEST_TIMER_MS)
    clearTimeout(this.#timer)
    if (soonest < Infinity) this.#timer = setTimeout(() => this.#listener.progressed(), wait)
  }

  /**
   * Frees tiles that are not `wanted`, the longest unused first, until all fit in `limit`. If that is not enough,
   * those that are not `drawn` lose what can be made again from their data.
   */
  trim(limit: number, wanted: ReadonlySet<Tile>, drawn: ReadonlySet<Tile>): void {
    let excess = this.bytes - limit
    for (const tile of this.#tiles.values()) {
      if (wanted.has(tile) || drawn.has(tile) || (excess <= 0 && !tile.isBlank)) continue
      excess -= tile.bytes
      this.#remove(tile)
    }
    for (const tile of wanted) {
      if (excess <= 0 || drawn.has(tile)) continue
      excess -= tile.ground?.bytes ?? 0
      tile.dropGround()
    }
  }

  clear(): void {
    this.request(new Set())
    for (const tile of this.#tiles.values()) this.#remove(tile)
  }

  #remove(tile: Tile): void {
    tile.dropGround()
    this.#tiles.delete(tile.id)
  }

  #finestAround<Found extends Tile>(key: TileKey, suits: (tile: Tile) => tile is Found): Found | undefined {
    for (const above of lineageOf(this.tiling, key)) {
      const tile = this.find(above)
      if (tile && suits(tile)) return tile
    }
    return undefined
  }

  /** Returns the time at which a failed file is next due. */
  #requestFiles(kind: 'heights' | 'imagery', wanted: ReadonlySet<Tile>): number {
    const loading = this.#loading[kind]
    for (const tile of loading) {
      const file = tile[kind]
      if (file?.request && !wanted.has(tile)) {
        file.request.abort()
        file.request = undefined
      }
      if (!file?.request) loading.delete(tile)
    }
    const now = performance.now()
    let soonest = Infinity
    for (const tile of wanted) {
      const file = tile[kind]
      if (!file || file.content || file.request) continue
      if (file.nextTry > now) soonest = Math.min(soonest, file.nextTry)
      else if (loading.size < MAX_REQUESTS) {
        loading.add(tile)
        void this.#load(tile, file)
      }
    }
    return soonest
  }

  async #load(tile: Tile, file: TileFile): Promise<void> {
    file.request = new AbortController()
    const { signal } = file.request
    const outcome = await untilAborted(file.load(signal), signal).then(
      (content) => ({ content }),
      (error: unknown) => ({ error }),
    )
    if (signal.aborted) return
    file.request = undefined
    this.#listener.progressed()
    if ('error' in outcome) {
      if (file.noteFailure(outcome.error)) this.#listener.failed(outcome.error)
      return
    }
    file.content = outcome.content
    this.altitudes.min = Math.min(this.altitudes.min, tile.data?.min ?? 0)
    this.altitudes.max = Math.max(this.altitudes.max, tile.data?.max ?? 0)
    this.#listener.arrived(tile)
  }
}
