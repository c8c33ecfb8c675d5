import type { TerrainOptions } from './options.ts'
import { sameContent } from './sameContent.ts'
import { untilAborted } from './steps.ts'
import type { TerrainError } from './TerrainError.ts'

type Changes = Partial<TerrainOptions>

interface Job {
  changes: Changes
  controller: AbortController
  /** The job that took this one over. */
  heir?: Promise<void>
}

/**
 * Applies updates in the order they were asked for. One that brings another heightmap does not wait for a
 * download that it would only replace: it takes over the changes of all before it, which then settle with it.
 */
export class UpdateQueue {
  readonly #apply: (changes: Changes, signal: AbortSignal) => Promise<void>
  readonly #jobs = new Set<Job>()
  #tail: Promise<unknown> = Promise.resolve()

  constructor(apply: (changes: Changes, signal: AbortSignal) => Promise<void>) {
    this.#apply = apply
  }

  push(changes: Changes): Promise<void> {
    const replaced = ({ changes: { heightmap } }: Job): boolean =>
      Boolean(heightmap && changes.heightmap) && !sameContent(heightmap, changes.heightmap)
    const waiting = [...this.#jobs]
    const overtaken = waiting.some(replaced) ? waiting : []
    const inherited = overtaken.filter((job) => !job.changes.signal?.aborted).map((job) => job.changes)
    const own = overtaken.length > 0 ? { signal: undefined, onProgress: undefined } : {}
    const job: Job = {
      changes: Object.assign({}, ...inherited, own, changes),
      controller: new AbortController(),
    }
    const result = this.#run(job, this.#tail)
    for (const earlier of overtaken) {
      earlier.heir = result
      earlier.controller.abort()
      this.#jobs.delete(earlier)
    }
    return result
  }

  /** Rejects every update that is under way or waiting. */
  cancel(reason: TerrainError): void {
    for (const job of this.#jobs) job.controller.abort(reason)
    this.#jobs.clear()
  }

  async #run(job: Job, turn: Promise<unknown>): Promise<void> {
    const { changes, controller } = job
    const signal = changes.signal ? AbortSignal.any([controller.signal, changes.signal]) : controller.signal
    const work = untilAborted(turn, signal).then(() => this.#apply(changes, signal))
    this.#jobs.add(job)
    this.#tail = Promise.allSettled([turn, work]).then(() => undefined)
    try {
      await work
    } catch (error) {
      if (!job.heir) throw error
      await job.heir
    } finally {
      this.#jobs.delete(job)
    }
  }
}
