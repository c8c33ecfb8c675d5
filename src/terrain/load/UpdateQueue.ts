import { TEXTURE_OPTIONS, mergeOptions, type TerrainOptions } from '../options.ts'
import type { TerrainError } from '../TerrainError.ts'
import { abortErrorOf, isLoading, throwIfFailed, type Source } from './Source.ts'

export type Changes = Partial<TerrainOptions>

/** What an update has to wait for. */
export interface Needs {
  grids: Source[]
  maps: Source[]
}

/** The terrain, as its queue sees it. */
export interface Updatable {
  /** Those in force. */
  options(): TerrainOptions
  /** Refuses options that are wrong in a way that needs no file to tell. */
  check(options: TerrainOptions, changes: Changes): void
  /** Starts the loads that the options call for. */
  require(options: TerrainOptions): Needs
  /** Applies the changes one after another, all of them or none. Their sources are ready. */
  apply(changes: Changes[], signal: AbortSignal): Promise<void>
  /** Aborts every load but these and those in force. */
  keepOnly(sources: Source[]): void
}

/** Milliseconds for which a download keeps its place in the order, so that a quick answer or a quick 404 counts. */
const PATIENCE_MS = 200

const touchesTextures = ({ changes }: Update): boolean => TEXTURE_OPTIONS.some((name) => name in changes)
const bringsGrid = ({ changes }: Update): boolean =>
  ['heightmap', 'biomeMap', 'paint'].some((name) => name in changes)

class Update {
  changes: Changes
  needs: Needs = { grids: [], maps: [] }
  /** Why it is refused if those before it succeed. It would be right if they failed. */
  objection: { error: unknown } | undefined
  /** Whether it has waited long enough for later ones to go on without it. */
  isSlow = false
  /** Whether it failed when it was applied ahead of those before it, and so needs them. */
  keepsPlace = false
  timer: ReturnType<typeof setTimeout> | undefined
  readonly settle: (failure?: { error: unknown }) => void

  constructor(changes: Changes, settle: Update['settle']) {
    this.changes = changes
    this.settle = settle
  }

  get sources(): Source[] {
    return [...this.needs.grids, ...this.needs.maps]
  }
}

/**
 * Applies updates so that the terrain ends as if each had been awaited in turn, yet a slow download holds up only
 * those that want it:
 *
 * - An update that no longer wants what earlier ones wait for *overtakes* them. It is applied with their other
 *   changes, and they resolve with it.
 * - An update that has nothing to do with textures *passes* earlier ones that wait only for maps. It is applied
 *   alone, and they follow later, less the options that it gave.
 */
export class UpdateQueue {
  readonly #terrain: Updatable
  readonly #updates = new Set<Update>()
  readonly #watched = new WeakSet<Source>()
  #applying: { batch: Update[]; controller: AbortController } | undefined
  #isDraining = false

  constructor(terrain: Updatable) {
    this.#terrain = terrain
  }

  /** The sources that updates wait for. */
  get sources(): Source[] {
    return [...this.#updates].flatMap((update) => update.sources)
  }

  push(changes: Changes): Promise<void> {
    return new Promise((resolve, reject) => {
      const { signal } = changes
      const abort = (): void => signal && this.#settle(update, { error: abortErrorOf(signal) })
      const update = new Update(changes, (failure) => {
        signal?.removeEventListener('abort', abort)
        if (failure) reject(failure.error)
        else resolve()
      })
      this.#updates.add(update)
      signal?.addEventListener('abort', abort)
      if (signal?.aborted) abort()
      this.#wake()
    })
  }

  /** Rejects every update that is under way or waiting. */
  cancel(error: TerrainError): void {
    for (const update of this.#updates) this.#settle(update, { error })
  }

  #settle(update: Update, failure?: { error: unknown }): void {
    if (!this.#updates.delete(update)) return
    clearTimeout(update.timer)
    if (this.#applying?.batch.includes(update)) this.#applying.controller.abort()
    update.settle(failure)
    this.#wake()
  }

  #wake(): void {
    if (this.#isDraining) return
    this.#isDraining = true
    queueMicrotask(() => void this.#drain())
  }

  async #drain(): Promise<void> {
    for (let batch = this.#nextBatch(); batch; batch = this.#nextBatch()) await this.#apply(batch)
    this.#isDraining = false
    this.#terrain.keepOnly(this.sources)
  }

  /** Goes through the updates in order, refusing those that fail, up to the first that can be applied now. */
  #nextBatch(): Update[] | undefined {
    const waiting: Update[] = []
    let options = this.#terrain.options()
    for (const update of this.#updates) {
      const merged = this.#examine(update, options, waiting.length > 0)
      if (!this.#updates.has(update)) continue
      if (merged && waiting.every(({ isSlow }) => isSlow)) {
        if (!update.sources.some(isLoading)) return [...waiting, update]
        if (this.#canPass(update, waiting)) return [update]
      }
      options = merged ?? options
      waiting.push(update)
      this.#wait(update)
    }
    return undefined
  }

  /** Returns the options after this update, unless it is at fault. */
  #examine(update: Update, before: TerrainOptions, follows: boolean): TerrainOptions | undefined {
    const terrain = this.#terrain
    const options = mergeOptions(before, update.changes)
    update.objection = undefined
    try {
      terrain.check(options, update.changes)
    } catch (error) {
      if (follows && this.#isRightAlone(update)) update.objection = { error }
      else this.#settle(update, { error })
      return undefined
    }
    try {
      update.needs = terrain.require(options)
      throwIfFailed(update.sources)
      return options
    } catch (error) {
      this.#settle(update, { error })
      return undefined
    }
  }

  #isRightAlone({ changes }: Update): boolean {
    try {
      this.#terrain.check(mergeOptions(this.#terrain.options(), changes), changes)
      return true
    } catch {
      return false
    }
  }

  #canPass(update: Update, waiting: Update[]): boolean {
    if (waiting.length === 0 || update.keepsPlace || touchesTextures(update)) return false
    return [...waiting, update].every(({ needs }) => !needs.grids.some(isLoading))
  }

  #wait(update: Update): void {
    update.timer ??= setTimeout(() => {
      update.isSlow = true
      this.#wake()
    }, PATIENCE_MS)
    for (const source of update.sources) {
      if (this.#watched.has(source)) continue
      this.#watched.add(source)
      void source.settled.then(() => this.#wake())
    }
  }

  async #apply(batch: Update[]): Promise<void> {
    const queue = [...this.#updates]
    const passed = queue.slice(0, queue.indexOf(batch[0]))
    const sound = batch.filter((update) => !update.objection)
    const controller = new AbortController()
    this.#applying = { batch, controller }
    try {
      await this.#terrain.apply(
        sound.map((update) => update.changes),
        controller.signal,
      )
      for (const earlier of passed) earlier.changes = without(earlier.changes, batch[0].changes)
      for (const update of batch) this.#settle(update, update.objection)
    } catch (error) {
      // If one of the batch was cancelled, the others are simply tried again.
      if (controller.signal.aborted) return
      if (passed.length > 0) batch[0].keepsPlace = true
      else this.#settle(sound.findLast(bringsGrid) ?? sound[sound.length - 1], { error })
    } finally {
      this.#applying = undefined
    }
  }
}

/** Less the options that `later` gives. A call's signal and progress stay its own. */
function without(changes: Changes, later: Changes): Changes {
  const stays = (name: string): boolean => name === 'signal' || name === 'onProgress' || !(name in later)
  return Object.fromEntries(Object.entries(changes).filter(([name]) => stays(name)))
}
