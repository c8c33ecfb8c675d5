import { useEffect, useState } from 'react'
import type { RegionOptions } from '../../picking/Picker.ts'
import type { Unit } from '../../units/unit.ts'
import { checkChoice } from '../state/checkChoice.ts'
import { guard } from '../state/failures.ts'
import { startRegionDrag, type Corner, type RegionDrag } from '../input/regionDrag.ts'
import { useScope } from '../scope/context.ts'
import { useLatest } from '../state/useLatest.ts'
import { useRequests } from '../state/useRequests.ts'

export interface RegionPickOptions<T = unknown> extends Pick<
  RegionOptions,
  'through' | 'filter' | 'groupBy'
> {
  /** Default `'box'`. */
  shape?: 'box' | 'lasso'
  /** Whether a press of the main button, a finger or a pen starts a region. Default: when Shift is held. */
  when?: (event: PointerEvent) => boolean
  /** False ignores the pointer. Default true. */
  enabled?: boolean
  /** Draws the region while it is dragged, in the CSS colour `--pick-region-color`. Default true. */
  outline?: boolean
  /** Gets each selection, with the event that ended its drag. Default: none. */
  onPick?: (units: Unit<T>[], event: PointerEvent) => void
}

export interface RegionPick<T = unknown> {
  /** The newest selection. It stays during the next drag. */
  units: Unit<T>[]
  /** The corners of the region being dragged, in CSS pixels from the canvas's top left; else empty. */
  polygon: [x: number, y: number][]
  /** Whether a region is being dragged. */
  active: boolean
  /** Whether the newest region's pick is under way. */
  pending: boolean
  /** Why the newest pick failed, or what `onPick` threw. */
  error: Error | null
  /** Empties `units` and forgets the picks under way. */
  clear: () => void
}

const NO_UNITS: Unit[] = []
const NO_CORNERS: Corner[] = []

/** Selection by dragging a box or a lasso. Escape cancels a drag. */
export function useRegionPick<T = unknown>({
  shape = 'box',
  when = (event) => event.shiftKey,
  enabled = true,
  outline = true,
  onPick,
  ...options
}: RegionPickOptions<T> = {}): RegionPick<T> {
  checkChoice('useRegionPick: shape', shape, ['box', 'lasso'])
  const scope = useScope('useRegionPick')
  const latest = useLatest({ shape, when, outline, onPick, options })
  const [{ value, pending, error }, requests] = useRequests(NO_UNITS)
  const [polygon, setPolygon] = useState(NO_CORNERS)

  useEffect(() => {
    if (!enabled) return undefined
    let drag: RegionDrag | undefined

    const stopListening = scope.onPress((event, press) => {
      drag?.handle(event)
      const { surface } = press
      if (event !== press.down || event.button !== 0 || !surface) return
      guard(() => {
        if (!latest.current.when(event)) return
        drag = startRegionDrag(press, surface, {
          ...latest.current,
          onChange: (corners) => setPolygon(corners.length > 0 ? corners : NO_CORNERS),
          onEnd: () => (drag = undefined),
          onRegion(region, up) {
            void requests.start(
              async () => (await surface.picker.pickRegion({ ...latest.current.options, ...region })).units,
              (units) => latest.current.onPick?.(units as Unit<T>[], up),
            )
          },
        })
      })
    })

    return () => {
      stopListening()
      drag?.cancel()
    }
  }, [scope, enabled, latest, requests])

  return {
    units: value as Unit<T>[],
    polygon,
    active: polygon.length > 0,
    pending,
    error,
    clear: requests.clear,
  }
}
