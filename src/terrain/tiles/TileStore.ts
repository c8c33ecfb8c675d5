import { untilAborted } from '../load/Source.ts'
import { STALL_MS } from './downloadTile.ts'
import type { TileGround } from './TileGround.ts'
import { bytesOf, PassingFailure, type TileData, type TileSource } from './TileSource.ts'
import { idOf, lineageOf, type TileKey, type Tiling } from './Tiling.ts'

const MAX_REQUESTS = 12

/** Milliseconds before a tile is tried again. The wait doubles with each failure. */
const BACK_OFF = { first: 250, longest: 60_000 }

/** A passing failure is reported on this try, or sooner if the next is as far off as a stall is long. */
const QUIET_TRIES = 4

/** Stands for the objects of a tile, so that even those which failed do not pile up. */
const RECORD_BYTES = 2048

/** All that is known of one square of the quadtree. */
export class Tile {
  readonly key: TileKey
  readonly id: string
  data: TileData | undefined
  /** Made when it is first drawn or sampled. */
  ground: TileGround | undefined
  /** Whether its failure has been reported. It may still be tried again. */
  hasFailed = false
  request: AbortController | undefined
  failures = 0
  /** By `performance.now()`. Infinity after a failure that will not pass. */
  nextTry = 0

  constructor(key: TileKey) {
    this.key = key
    this.id = idOf(key)
  }

  get isSettled(): boolean {
    return this.data !== undefined || this.hasFailed
  }

  get bytes(): number {
    return RECORD_BYTES + (this.data ? bytesOf(this.data) : 0) + (this.ground?.bytes ?? 0)
  }

  dropGround(): void {
    this.ground?.dispose()
    this.ground = undefined
  }
}

export interface StoreListener {
  arrived(data: TileData): void
  failed(error: unknown): void
  /** A request has ended, or a failed tile is due for another. */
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
  readonly #loading = new Set<Tile>()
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
    const tile = this.find(key) ?? new Tile(key)
    this.#tiles.delete(tile.id)
    this.#tiles.set(tile.id, tile)
    return tile
  }

  /** The tile itself if it has arrived, and else the finest that has and holds it. */
  coverOf(key: TileKey): (Tile & { data: TileData }) | undefined {
    for (const above of lineageOf(this.tiling, key)) {
      const tile = this.find(above)
      if (tile?.data) return tile as Tile & { data: TileData }
    }
    return undefined
  }

  /** Loads these, the first ones first, and aborts every other request. */
  request(wanted: ReadonlySet<Tile>): void {
    for (const tile of this.#loading) if (!wanted.has(tile)) this.#endRequest(tile)?.abort()
    const now = performance.now()
    let soonest = Infinity
    for (const tile of wanted) {
      if (tile.data || tile.request) continue
      if (tile.nextTry > now) soonest = Math.min(soonest, tile.nextTry)
      else if (this.#loading.size < MAX_REQUESTS) void this.#load(tile)
    }
    clearTimeout(this.#timer)
    if (soonest < Infinity)
      this.#timer = setTimeout(() => this.#listener.progressed(), Math.min(soonest - now, BACK_OFF.longest))
  }

  /**
   * Frees tiles that are not `wanted`, the longest unused first, until all fit in `limit`. If that is not enough,
   * those that are not `drawn` lose what can be made again from their data.
   */
  trim(limit: number, wanted: ReadonlySet<Tile>, drawn: ReadonlySet<Tile>): void {
    let excess = this.bytes - limit
    for (const tile of this.#tiles.values()) {
      const isBlank = !tile.data && !tile.ground && tile.failures === 0
      if (wanted.has(tile) || drawn.has(tile) || (excess <= 0 && !isBlank)) continue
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

  #endRequest(tile: Tile): AbortController | undefined {
    const { request } = tile
    tile.request = undefined
    this.#loading.delete(tile)
    return request
  }

  async #load(tile: Tile): Promise<void> {
    const request = new AbortController()
    tile.request = request
    this.#loading.add(tile)
    const outcome = await untilAborted(this.source.load(tile.key, request.signal), request.signal).then(
      (data) => ({ data }),
      (error: unknown) => ({ error }),
    )
    if (request.signal.aborted) return
    this.#endRequest(tile)
    this.#listener.progressed()
    if ('data' in outcome) return this.#accept(tile, outcome.data)
    // A tile's other file may still be on its way.
    request.abort()
    this.#noteFailure(tile, outcome.error)
  }

  #accept(tile: Tile, data: TileData): void {
    tile.data = data
    this.altitudes.min = Math.min(this.altitudes.min, data.min)
    this.altitudes.max = Math.max(this.altitudes.max, data.max)
    this.#listener.arrived(data)
  }

  #noteFailure(tile: Tile, error: unknown): void {
    const backOff = Math.min(BACK_OFF.first * 2 ** tile.failures++, BACK_OFF.longest)
    const wait = error instanceof PassingFailure ? Math.max(error.wait, backOff) : Infinity
    tile.nextTry = performance.now() + wait
    if (tile.hasFailed || (tile.failures < QUIET_TRIES && wait < STALL_MS)) return
    tile.hasFailed = true
    this.#listener.failed(error)
  }
}
