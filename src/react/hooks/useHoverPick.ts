import { useRef, useState } from 'react'
import type { PickOptions } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import { guard, logFailure } from '../state/failures.ts'
import { useHoverListener } from '../hover/useHoverListener.ts'
import { useScope } from '../scope/context.ts'

export interface HoverPickOptions<T = unknown> extends Omit<PickOptions, 'depth'> {
  /** False stops the picks and gives null. Default true. */
  enabled?: boolean
  /** Gets the live hit, or null, at most once a frame and with no render. Default: none. */
  onMove?(this: void, hit: PickHit<T> | null, event: MouseEvent): void
}

/** The front hit under the pointer, or null. The component renders again only when `hit.key` changes. */
export function useHoverPick<T = unknown>({
  enabled = true,
  onMove,
  ...options
}: HoverPickOptions<T> = {}): PickHit<T> | null {
  const [hit, setHit] = useState<PickHit<T> | null>(null)
  const key = useRef<string>(undefined)
  const failure = useRef<string>(undefined)

  function show(front: PickHit<T> | null): void {
    if (front?.key === key.current) return
    key.current = front?.key
    setHit(front)
  }

  useHoverListener(useScope('useHoverPick'), {
    enabled,
    options: { ...options, depth: 1 },
    shown: hit,
    onResult({ hits }, event) {
      const front = (hits[0] as PickHit<T> | undefined) ?? null
      show(front)
      guard(() => onMove?.(front, event))
    },
    onError(error) {
      show(null)
      // The same failure would come back with every move.
      if (String(error) !== failure.current) logFailure(error)
      failure.current = String(error)
    },
    onStop: () => show(null),
  })

  return hit
}
