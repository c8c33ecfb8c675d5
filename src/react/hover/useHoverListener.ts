import { useEffect, useRef } from 'react'
import type { Scope } from '../scope/Scope.ts'
import { useLatest } from '../state/useLatest.ts'
import type { HoverListener } from './Hover.ts'

interface HoverSubscription<Answer> extends Omit<HoverListener<Answer>, 'find' | 'radius'> {
  enabled: boolean
  /** What `ask` depends on. A change asks again. */
  options: { radius?: number }
  /** The state that the answers set. */
  shown: unknown
  /** Called when listening ends, so that nothing stays hovered. */
  onStop: () => void
}

function needsNewAnswer<Answer>(before: HoverSubscription<Answer>, now: HoverSubscription<Answer>): boolean {
  const [old, fresh] = [before.options, now.options] as Record<string, unknown>[]
  // An inline function or array is new in every render, also in the one that an answer has just caused.
  const causedByAnswer = before.shown !== now.shown
  const mayBeInline = (name: string): boolean => old[name] instanceof Object && fresh[name] instanceof Object
  return Object.keys({ ...old, ...fresh }).some(
    (name) => !Object.is(old[name], fresh[name]) && !(causedByAnswer && mayBeInline(name)),
  )
}

export function useHoverListener<Answer>(scope: Scope, subscription: HoverSubscription<Answer>): void {
  const latest = useLatest(subscription)
  const { enabled, lingers } = subscription

  useEffect(() => {
    if (!enabled) return undefined
    const { onStop } = latest.current
    const stop = scope.hover.listen<Answer>({
      find: scope.find,
      lingers,
      radius: () => latest.current.options.radius,
      ask: (...args) => latest.current.ask(...args),
      isSame: (...args) => latest.current.isSame(...args),
      onAnswer: (...args) => latest.current.onAnswer(...args),
      onLeave: (event) => latest.current.onLeave(event),
      onError: (error) => latest.current.onError(error),
    })
    return () => {
      stop()
      onStop()
    }
  }, [scope, enabled, lingers, latest])

  const previous = useRef(subscription)
  useEffect(() => {
    if (enabled && needsNewAnswer(previous.current, subscription)) scope.hover.refresh()
    previous.current = subscription
  })
}
