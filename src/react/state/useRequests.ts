import { useInsertionEffect, useMemo, useState } from 'react'
import { asError, guard } from './failures.ts'

interface RequestState<Value> {
  value: Value
  pending: boolean
  error: Error | null
}

interface Requests<Value> {
  /**
   * Starts a request; only the newest sets the state. `work` gets a signal that aborts on unmount. `onValue`
   * is called unless a newer request has been answered first, so that a quick second click loses no callback.
   * The promise may be ignored: its failure is in the state too.
   */
  start(work: (unmounted: AbortSignal) => Promise<Value>, onValue: (value: Value) => void): Promise<Value>
  /** Sets the state at once, in place of any request under way. */
  set(value: Value, error?: unknown): void
  clear: () => void
}

/** The state of a hook whose answers come later, and possibly out of order. `empty` must be a constant. */
export function useRequests<Value>(empty: Value): [RequestState<Value>, Requests<Value>] {
  const [state, setState] = useState<RequestState<Value>>({ value: empty, pending: false, error: null })

  const { requests, mount } = useMemo(() => {
    let life = new AbortController()
    let newest = 0
    let answered = 0

    function settle(value: Value, error: Error | null): void {
      setState((old) =>
        old.value === value && old.error === error && !old.pending ? old : { value, pending: false, error },
      )
    }

    function set(value: Value, error?: unknown): void {
      answered = ++newest
      settle(value, error === undefined ? null : asError(error))
    }

    const start: Requests<Value>['start'] = (work, onValue) => {
      const id = ++newest
      const { signal } = life
      setState((old) => (old.pending ? old : { ...old, pending: true }))
      const promise = work(signal)
      promise.then(
        (value) => {
          if (signal.aborted || id < answered) return
          answered = id
          if (id === newest) settle(value, null)
          guard(
            () => onValue(value),
            (error) => id === newest && settle(value, error),
          )
        },
        (error: unknown) => !signal.aborted && id === newest && set(empty, asError(error)),
      )
      return promise
    }

    return {
      requests: { start, set, clear: () => set(empty) },
      mount(this: void) {
        if (life.signal.aborted) life = new AbortController()
        return () => life.abort()
      },
    }
  }, [empty])

  // Unlike other effects, this one is not cleaned up by StrictMode, Suspense or Activity: only by removal.
  useInsertionEffect(mount, [mount])

  return [state, requests]
}
