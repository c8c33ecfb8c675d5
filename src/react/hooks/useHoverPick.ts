import type { PickOptions } from '../../picking/Picker.ts'
import type { PickHit } from '../../units/hit.ts'
import { useHoveredHits } from '../hover/useHoveredHits.ts'
import { useScope } from '../scope/context.ts'
import { guard } from '../state/failures.ts'

export interface HoverPickOptions<T = unknown> extends Omit<PickOptions, 'depth'> {
  /** False stops the picks and gives null. Default true. */
  enabled?: boolean
  /** Gets the live hit, or null, at most once a frame and with no render. Default: none. */
  onMove?(this: void, hit: PickHit<T> | null, event: MouseEvent): void
}

/** The front hit under the pointer, or null. The component renders again only when the unit or its data changes. */
export function useHoverPick<T = unknown>({
  enabled = true,
  onMove,
  ...options
}: HoverPickOptions<T> = {}): PickHit<T> | null {
  const frontOf = (hits: PickHit[]): PickHit<T> | null => (hits[0] as PickHit<T> | undefined) ?? null
  const hovered = useHoveredHits(useScope('useHoverPick'), {
    enabled,
    options: { ...options, depth: 1 },
    onHits: (hits, event) => guard(() => onMove?.(frontOf(hits), event)),
  })
  return frontOf(hovered)
}
