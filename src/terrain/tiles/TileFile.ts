import { STALL_MS } from './downloadTile.ts'
import { PassingFailure } from './TileSource.ts'

/** Milliseconds before a file is tried again. The wait doubles with each failure. */
const BACK_OFF = { first: 250, longest: 60_000 }

/** A passing failure is reported on this try, or sooner if the next is as far off as a stall is long. */
const QUIET_TRIES = 4

/** A tile's heights, or its imagery. Each arrives, fails and is tried again by itself. */
export class TileFile<Content = unknown> {
  readonly load: (signal: AbortSignal) => Promise<Content>
  content: Content | undefined
  /** Whether its failure has been reported. It may still be tried again. */
  hasFailed = false
  request: AbortController | undefined
  failures = 0
  /** By `performance.now()`. Infinity after a failure that will not pass. */
  nextTry = 0

  constructor(load: (signal: AbortSignal) => Promise<Content>) {
    this.load = load
  }

  get isSettled(): boolean {
    return this.content !== undefined || this.hasFailed
  }

  /** Sets the time of the next try. Returns whether this is the one failure to report. */
  noteFailure(error: unknown): boolean {
    const backOff = Math.min(BACK_OFF.first * 2 ** this.failures++, BACK_OFF.longest)
    const wait = error instanceof PassingFailure ? Math.max(error.wait, backOff) : Infinity
    this.nextTry = performance.now() + wait
    if (this.hasFailed || (this.failures < QUIET_TRIES && wait < STALL_MS)) return false
    this.hasFailed = true
    return true
  }
}
