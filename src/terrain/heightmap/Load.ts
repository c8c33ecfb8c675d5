import { runInSlices, type Steps } from '../../tasks/steps.ts'
import { TerrainError, type TerrainErrorCode } from '../TerrainError.ts'

/** The least gain in progress that is worth a callback, which may render. */
const PROGRESS_STEP = 0.01

export const reasonOf = (cause: unknown): string =>
  cause instanceof Error ? cause.message || cause.name : String(cause)

/** The work on one file: it words the errors, reports progress, and can be cancelled. */
export class Load {
  /** Begins every message, as in `The heightmap "dem.tif"`. */
  readonly subject: string
  readonly signal: AbortSignal
  private readonly onProgress: ((fraction: number) => void) | undefined
  private reported = -1

  constructor(subject: string, signal?: AbortSignal, onProgress?: (fraction: number) => void) {
    this.subject = subject
    this.signal = signal ?? new AbortController().signal
    this.onProgress = onProgress
  }

  error(code: TerrainErrorCode, problem: string, cause?: unknown): TerrainError {
    return new TerrainError(code, `${this.subject} ${problem}`, cause === undefined ? {} : { cause })
  }

  truncated(evidence: string): TerrainError {
    return this.error('invalid-file', `is truncated: ${evidence}. Download or export it again.`)
  }

  aborted(): TerrainError {
    return this.error('aborted', 'was not loaded: aborted.', this.signal.reason)
  }

  throwIfAborted(): void {
    if (this.signal.aborted) throw this.aborted()
  }

  /** Runs a decoder that is not ours, and words its failure. */
  async decode<Result>(format: string, work: () => Result | Promise<Result>): Promise<Result> {
    try {
      return await work()
    } catch (cause) {
      this.throwIfAborted()
      if (cause instanceof TerrainError) throw cause
      throw this.error('invalid-file', `is a corrupt or truncated ${format} (${reasonOf(cause)}).`, cause)
    }
  }

  /** Runs long work in slices, between which the thread is free and the load may be cancelled. */
  run<Result>(steps: Steps<Result>): Promise<Result> {
    return runInSlices(steps, () => this.throwIfAborted())
  }

  /** Takes the share of the work that is done. A share that is no gain is passed over. */
  report(fraction: number): void {
    if (this.signal.aborted || !(fraction >= this.reported + PROGRESS_STEP || fraction === 1)) return
    this.reported = fraction
    this.onProgress?.(fraction)
  }
}
