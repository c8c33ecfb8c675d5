import { useState } from 'react'
import type { RegionOptions } from '../../picking/Picker.ts'
import type { Unit } from '../../units/unit.ts'
import { regionDrag, type Corner } from '../input/regionDrag.ts'
import { useDrag } from '../input/useDrag.ts'
import { useScope } from '../scope/context.ts'
import { wholePickerOf } from '../scope/wholePicker.ts'
import { checkChoice } from '../state/checkChoice.ts'
import { useLatest } from '../state/useLatest.ts'
import { useRequests } from '../state/useRequests.ts'

export interface RegionPickOptions<T = unknown> extends RegionOptions {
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
  /** False when the newest selection may lack units, as when `timeLimit` cut the search short. */
  complete: boolean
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

const NOTHING: { units: Unit[]; complete: boolean } = { units: [], complete: true }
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
  const latest = useLatest({ onPick, options })
  const [{ value, pending, error }, requests] = useRequests(NOTHING)
  const [polygon, setPolygon] = useState(NO_CORNERS)

  useDrag(useScope('useRegionPick'), {
    enabled,
    claim(down, target) {
      if (!when(down)) return undefined
      return regionDrag(down, target, {
        shape,
        outline,
        onChange: (corners) => setPolygon(corners.length > 0 ? corners : NO_CORNERS),
        onRegion(region, up) {
          void requests.start(
            async () => wholePickerOf(target).pickRegion({ ...latest.current.options, ...region }),
            ({ units }) => latest.current.onPick?.(units as Unit<T>[], up),
          )
        },
      })
    },
  })

  return {
    units: value.units as Unit<T>[],
    complete: value.complete,
    polygon,
    active: polygon.length > 0,
    pending,
    error,
    clear: requests.clear,
  }
}
