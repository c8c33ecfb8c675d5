import { useRef, useState } from 'react'
import type { Vector3 } from 'three'
import { snap, type Snap, type SnapOptions } from '../../picking/snap/snap.ts'
import { useHoverListener } from '../hover/useHoverListener.ts'
import { useKeyboardCursor } from '../input/useGesture.ts'
import { useScope } from '../scope/context.ts'
import { createFailureLog, guard } from '../state/failures.ts'
import { sameUnit } from '../state/sameUnits.ts'

export interface UseSnapOptions<T = unknown> extends SnapOptions {
  /** False stops the snaps and gives null. Default true. */
  enabled?: boolean
  /** Gets the live snap, or null, at most once a frame and with no render. Default: none. */
  onMove?(this: void, snap: Snap<T> | null, event: MouseEvent): void
}

/** `snap`'s own default, in CSS pixels. The scene under a still pointer is watched as far as this. */
const RADIUS = 12

/** The points that stay as they are while the pointer slides along one edge or surface. */
function anchorsOf({ kind, point, edge }: Snap): Vector3[] {
  if (kind === 'surface') return []
  return kind === 'edge' && edge ? edge : [point]
}

/** Whether two snaps are to one corner, midpoint, edge or unit's surface. */
function sameTarget(a: Snap | null, b: Snap | null): boolean {
  if (!a || !b) return a === b
  if (a.kind !== b.kind || !sameUnit(a.hit, b.hit)) return false
  return anchorsOf(a).every((anchor) => anchorsOf(b).some((other) => other.equals(anchor)))
}

/** The snap under the pointer, or null. The component renders again only when what it snaps to changes. */
export function useSnap<T = unknown>({
  enabled = true,
  radius = RADIUS,
  onMove,
  ...rest
}: UseSnapOptions<T> = {}): Snap<T> | null {
  const scope = useScope('useSnap')
  const options = { ...rest, radius }
  const [snapped, setSnapped] = useState<Snap<T> | null>(null)
  const [logFailure] = useState(createFailureLog)
  const shown = useRef(snapped)

  function show(now: Snap<T> | null): void {
    if (!sameTarget(shown.current, now)) setSnapped((shown.current = now))
  }

  function tell(now: Snap<T> | null, event: MouseEvent): void {
    show(now)
    guard(() => onMove?.(now, event))
  }

  useKeyboardCursor(scope, enabled)
  useHoverListener<Snap<T> | null>(scope, {
    enabled,
    options,
    shown: snapped,
    lingers: true,
    ask: (picker, point) => snap<T>(picker, { ...point, ...options }),
    isSame: (before, now) => sameTarget(before, now) && (!before || before.point.equals(now!.point)),
    onAnswer: (now, event, isNews) => isNews && tell(now, event),
    onLeave: (event) => tell(null, event),
    onError(error) {
      show(null)
      logFailure(error)
    },
    onStop: () => show(null),
  })

  return snapped
}
