import { SLICE_MS, nextTask } from '../steps.ts'
import { TerrainError, type TerrainErrorCode } from '../TerrainError.ts'

/** The least gain in progress that is worth a callback, which may render. */
const PROGRESS_STEP = 0.01

/** One load: it shares the thread with the page, reports progress, and words its errors. */
export class Task {
  readonly signal: AbortSignal | undefined
  private readonly subject: string
  private readonly onProgress: ((fraction: number) => void) | undefined
  private sliceStart = performance.now()
  private reported = -1
  private phase = [0, 0]

  /** `subject` begins every message, as in `The heightmap "dem.tif"`. */
  constructor(subject: string, signal?: AbortSignal, onProgress?: (fraction: number) => void) {
    this.subject = subject
    this.signal = signal
    this.onProgress = onProgress
  }

  error(code: TerrainErrorCode, problem: string, cause?: unknown): TerrainError {
    return new TerrainError(code, `${this.subject} ${problem}`, cause === undefined ? {} : { cause })
  }

  truncated(evidence: string): TerrainError {
    return this.error('invalid-file', `is truncated: ${evidence}. Download or export it again.`)
  }

  /** Runs a decoder that is not ours, and words its failure. */
  async decode<T>(format: string, work: () => T | Promise<T>): Promise<T> {
    try {
      return await work()
    } catch (cause) {
      this.throwIfAborted()
      if (cause instanceof TerrainError) throw cause
      const reason = cause instanceof Error ? cause.message || cause.name : String(cause)
      throw this.error('invalid-file', `is a corrupt or truncated ${format} (${reason}).`, cause)
    }
  }

  warn(problem: string): void {
    console.warn(`pickable-scene: ${this.subject} ${problem}`)
  }

  throwIfAborted(): void {
    if (this.signal?.aborted) throw this.error('aborted', 'was not loaded: aborted.', this.signal.reason)
  }

  /** Begins a phase that takes progress from the end of the last one up to `end`. */
  begin(end: number): void {
    this.phase = [this.phase[1], end]
  }

  /** Call often, with the share of the phase that is done. It lets the page run when a slice is used up. */
  async pause(done = 0): Promise<void> {
    this.throwIfAborted()
    const [from, to] = this.phase
    const fraction = from + (to - from) * done
    if (fraction < 1 && fraction >= this.reported + PROGRESS_STEP) {
      this.reported = fraction
      this.onProgress?.(fraction)
    }
    if (performance.now() - this.sliceStart > SLICE_MS) {
      await nextTask()
      this.sliceStart = performance.now()
    }
    this.throwIfAborted()
  }

  finish(): void {
    this.throwIfAborted()
    this.onProgress?.(1)
  }
}
