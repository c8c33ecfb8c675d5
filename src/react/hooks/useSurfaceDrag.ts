import { useRef, useState } from 'react'
import { includeCpuEngine } from '../../picking/includeCpuEngine.ts'
import { trackSceneChanges } from '../../picking/hover/trackSceneChanges.ts'
import type { PickHit } from '../../units/hit.ts'
import { changeTracking } from '../hover/ChangeWatch.ts'
import { useDrag } from '../input/useDrag.ts'
import { useScope } from '../scope/context.ts'
import { logFailure } from '../state/failures.ts'
import { useLatest } from '../state/useLatest.ts'
import {
  requestAt,
  surfaceDrag,
  type SurfaceDragHost,
  type SurfaceDragOptions,
} from '../tools/surfaceDrag.ts'

export interface SurfaceDrag<T = unknown> {
  /** The unit that is being dragged, or null. */
  unit: PickHit<T> | null
  /** Whether a unit is being dragged. */
  active: boolean
}

/** Drags a unit over whatever else is under the pointer. The hook reports, and the app moves the unit. */
export function useSurfaceDrag<T = unknown>(options: SurfaceDragOptions<T> = {}): SurfaceDrag<T> {
  const latest = useLatest(options)
  const [unit, setUnit] = useState<PickHit<T> | null>(null)
  /** The end of the last drag, while it waits for its pick. The next must not start ahead of it. */
  const ending = useRef<Promise<void>>(undefined)

  useDrag(useScope('useSurfaceDrag'), {
    enabled: options.enabled ?? true,
    claim(down, target) {
      const host: SurfaceDragHost<T> = {
        options: () => latest.current,
        onActive: setUnit,
        onEnding: (ended) => (ending.current = ended.finally(() => (ending.current = undefined))),
      }
      const request = requestAt(down, target, options)
      if (!request) return undefined
      includeCpuEngine()
      changeTracking.provide(trackSceneChanges)
      if (ending.current || !target.canPickSync()) {
        const picks = Promise.all([target.picker.pick<T>(request), ending.current])
        return picks.then(([{ hits }]) => surfaceDrag(hits, target, host))
      }
      // An answer within the event keeps the press from the controls, or leaves it wholly to them.
      try {
        return surfaceDrag(target.picker.pickSync<T>(request).hits, target, host)
      } catch (error) {
        logFailure(error)
        return undefined
      }
    },
  })

  return { unit, active: unit !== null }
}
