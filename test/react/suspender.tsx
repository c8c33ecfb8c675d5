import { useLayoutEffect, useSyncExternalStore } from 'react'
import { eventually, frames } from './scene.tsx'

/** A component that suspends the scene that it is in, from `suspend()` to `resume()`. */
export function createSuspender() {
  const listeners = new Set()
  const subscribe = (listener) => (listeners.add(listener), () => listeners.delete(listener))
  let loading
  let shown = false
  function noteShown() {
    shown = true
    return () => void (shown = false)
  }

  async function set(next, { wait = true } = {}) {
    loading?.resolve()
    loading = next
    listeners.forEach((listener) => listener())
    if (!wait) return
    await eventually(() => shown).toBe(!next)
    await frames(2)
  }

  function Suspender() {
    const pending = useSyncExternalStore(subscribe, () => loading)
    useLayoutEffect(() => noteShown(), [])
    // As drei's loaders do.
    if (pending) throw pending.promise
    return null
  }

  return {
    Suspender,
    suspend: (options) => set(Promise.withResolvers(), options),
    resume: (options) => set(undefined, options),
  }
}
