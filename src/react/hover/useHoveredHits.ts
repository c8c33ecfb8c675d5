import { useRef, useState } from 'react'
import type { PickOptions, PickResult } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import type { Scope } from '../scope/Scope.ts'
import { createFailureLog } from '../state/failures.ts'
import { keepIfSame, sameHits } from '../state/sameUnits.ts'
import type { HoverListener } from './Hover.ts'
import { useHoverListener } from './useHoverListener.ts'

type HoverOptions = PickOptions & { depth: number }

/** The part of a hover listener that asks for a deep pick. */
export function askForHits(options: HoverOptions): Pick<HoverListener<PickResult>, 'ask' | 'isSame'> {
  return {
    ask: (picker, point, batch) => batch.pick(picker, { ...point, ...options }),
    isSame: (before, now) => sameHits(before.hits, now.hits),
  }
}

interface HoveredHitsOptions extends Pick<HoverListener, 'lingers'> {
  enabled: boolean
  options: HoverOptions
  /** Gets the live hits of every move, and of every change under a still pointer. */
  onHits?(hits: PickHit[], event: MouseEvent): void
}

const NO_HITS: PickHit[] = []

/** The hits under the pointer, as state that changes only when the units or their data do. */
export function useHoveredHits(scope: Scope, subscription: HoveredHitsOptions): PickHit[] {
  const [hits, setHits] = useState(NO_HITS)
  const [logFailure] = useState(createFailureLog)
  const shown = useRef(hits)

  function show(fresh: PickHit[]): void {
    const next = keepIfSame(shown.current, fresh)
    if (next !== shown.current) setHits((shown.current = next))
  }

  useHoverListener(scope, {
    ...subscription,
    ...askForHits(subscription.options),
    shown: hits,
    onAnswer(result, event, isNews) {
      show(result.hits)
      if (isNews) subscription.onHits?.(result.hits, event)
    },
    onLeave(event) {
      show(NO_HITS)
      subscription.onHits?.(NO_HITS, event)
    },
    onError(error) {
      show(NO_HITS)
      logFailure(error)
    },
    onStop: () => show(NO_HITS),
  })

  return hits
}
