import { TerrainError } from '../TerrainError.ts'

/** Why `signal` aborted, as a terrain reports it. */
export function abortErrorOf({ reason }: AbortSignal): TerrainError {
  if (reason instanceof TerrainError) return reason
  return new TerrainError('aborted', 'Loading the terrain was cancelled.', { cause: reason })
}

export function throwIfAborted(signal?: AbortSignal): void {
  if (signal?.aborted) throw abortErrorOf(signal)
}

/** Settles with `work`, or as soon as `signal` aborts, even if the work cannot be stopped. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(abortErrorOf(signal))
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** One thing that a terrain loads. It has a life of its own: no other waits for it, or fails with it. */
export class Source<Value = unknown> {
  status: 'loading' | 'ready' | 'failed' = 'loading'
  value: Value | undefined
  error: unknown
  /** Resolves once it is ready or has failed. */
  readonly settled: Promise<void>
  readonly #controller = new AbortController()

  /** `signals` are the user's, which abort it too. */
  constructor(load: (signal: AbortSignal) => Promise<Value>, signals: AbortSignal[] = []) {
    const signal = AbortSignal.any([this.#controller.signal, ...signals])
    // Not at once, since React starts a load while it renders, and `onProgress` may set state.
    const work = Promise.resolve().then(() => {
      throwIfAborted(signal)
      return load(signal)
    })
    this.settled = untilAborted(work, signal).then(
      (value) => void Object.assign(this, { status: 'ready', value }),
      (error: unknown) => void Object.assign(this, { status: 'failed', error }),
    )
  }

  abort(): void {
    if (this.status === 'loading') this.#controller.abort()
  }
}

export const isLoading = (source: Source): boolean => source.status === 'loading'

export function throwIfFailed(sources: readonly Source[]): void {
  const failed = sources.find((source) => source.status === 'failed')
  if (failed) throw failed.error
}
