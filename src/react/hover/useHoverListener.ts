import { useEffect, useRef } from 'react'
import type { PickOptions } from '../../picking/Picker.ts'
import type { Scope } from '../scope/Scope.ts'
import { useLatest } from '../state/useLatest.ts'
import type { HoverListener, HoverOptions } from './Hover.ts'

interface HoverSubscription extends Pick<HoverListener, 'onResult' | 'onError'> {
  enabled: boolean
  options: HoverOptions
  /** The state that the results set. */
  shown: unknown
  /** Called when listening ends, so that nothing stays hovered. */
  onStop: () => void
}

export function useHoverListener(scope: Scope, subscription: HoverSubscription): void {
  const latest = useLatest(subscription)
  const { enabled, options, shown } = subscription

  useEffect(() => {
    if (!enabled) return undefined
    const { onStop } = latest.current
    const stop = scope.hover.listen({
      find: scope.at,
      options: () => latest.current.options,
      onResult: (result, event) => latest.current.onResult(result, event),
      onError: (error) => latest.current.onError(error),
    })
    return () => {
      stop()
      onStop()
    }
  }, [scope, enabled, latest])

  const previous = useRef(subscription)
  useEffect(() => {
    const before = previous.current
    previous.current = subscription
    const differs = (name: keyof PickOptions): boolean => !Object.is(before.options[name], options[name])
    // An inline function is new in every render, also in the one that a result has just caused.
    const newFunction = before.shown === shown && (differs('filter') || differs('groupBy'))
    if (enabled && (newFunction || differs('depth') || differs('radius') || differs('engine'))) {
      scope.hover.refresh()
    }
  })
}
