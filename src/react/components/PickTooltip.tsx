import { useEffect, useLayoutEffect, useState, type ReactNode } from 'react'
import type { PickOptions } from '../../picking/Picker.ts'
import { MAX_DEPTH } from '../../picking/request/readRequest.ts'
import type { PickHit } from '../../units/hit.ts'
import { check } from '../../units/PickError.ts'
import { useHoveredHits } from '../hover/useHoveredHits.ts'
import { useKeyboardCursor } from '../input/useGesture.ts'
import { DomPortal } from '../overlay/DomPortal.tsx'
import { createTooltip, type Tooltip } from '../overlay/tooltip.ts'
import { useScope } from '../scope/context.ts'
import type { Scope } from '../scope/Scope.ts'

export interface PickTooltipProps<T = unknown> extends Omit<PickOptions, 'depth' | 'signal'> {
  /** The most hits to list, from 1 to 1023. Default 1. */
  depth?: number
  /** False hides it and stops its picks. Default true. */
  enabled?: boolean
  /** Added to the tooltip's class, `pick-tooltip`. */
  className?: string
  /** Gives the DOM content for one or more hits, front to back. `more` says that `depth` cut the list. */
  children: (hits: PickHit<T>[], list: { more: boolean }) => ReactNode
}

/** The pick asks for one hit more than is listed, to tell whether the list was cut. */
const MOST_LISTED = MAX_DEPTH - 1

/** Whether a press is a drag. A finger's counts until another pointer comes, or the tooltip would linger there. */
function useIsDragging(scope: Scope): boolean {
  const [dragging, setDragging] = useState(false)
  useEffect(() => {
    let byLiftedFinger = false
    const stops = [
      scope.onPress((_, { held, dragged, spent, down }) => {
        byLiftedFinger = !held && down.pointerType === 'touch'
        setDragging((dragged || spent) && (held || byLiftedFinger))
      }),
      scope.hover.onMove((event) => {
        if (byLiftedFinger && (event as PointerEvent).pointerType !== 'touch') setDragging(false)
      }),
    ]
    return () => stops.forEach((stop) => stop())
  }, [scope])
  return dragging
}

interface ShownProps {
  tooltip: Tooltip
  scope: Scope
  className: string | undefined
  children: ReactNode
}

function Shown({ tooltip, scope, className, children }: ShownProps): ReactNode {
  useLayoutEffect(
    () => tooltip.element.setAttribute('class', `pick-tooltip ${className ?? ''}`.trim()),
    [tooltip, className],
  )
  useLayoutEffect(() => tooltip.show(scope.current()?.canvas), [tooltip, scope])
  return <DomPortal element={tooltip.element}>{children}</DomPortal>
}

/** Tells what is under the pointer, beside it. It goes in the scene, or beside it under a `<PickProvider>`. */
export function PickTooltip<T = unknown>({
  depth = 1,
  enabled = true,
  className,
  children,
  ...options
}: PickTooltipProps<T>): ReactNode {
  const isDepth = Number.isInteger(depth) && depth >= 1 && depth <= MOST_LISTED
  check('<PickTooltip> depth', depth, isDepth, `a whole number from 1 to ${MOST_LISTED}`)
  check('<PickTooltip> children', children, typeof children === 'function', 'a function of the hits')
  const scope = useScope('<PickTooltip>')
  const [tooltip] = useState(
    () => globalThis.document && createTooltip(scope.current()?.document ?? document),
  )
  const dragging = useIsDragging(scope)

  useKeyboardCursor(scope, enabled)
  useEffect(() => scope.hover.onMove((event) => tooltip.moveTo(event)), [scope, tooltip])
  const hits = useHoveredHits(scope, {
    enabled: enabled && !dragging,
    options: { ...options, depth: depth + 1 },
    lingers: true,
  }) as PickHit<T>[]

  if (hits.length === 0 || dragging) return null
  const content = children(hits.slice(0, depth), { more: hits.length > depth })
  if (content === null || content === undefined || content === false) return null
  return <Shown {...{ tooltip, scope, className }}>{content}</Shown>
}
