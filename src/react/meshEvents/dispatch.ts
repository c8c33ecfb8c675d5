import type { RootStore } from '@react-three/fiber'
import type { Intersection } from 'three'
import type { QueryOptions } from '../../picking/Picker.ts'
import { unitOfIntersection } from '../../scene/units.ts'
import type { PickHit } from '../../units/hit.ts'
import { pickOption } from '../../units/pickOptions.ts'
import type { EventLayer } from './EventLayer.ts'
import { createLoan } from './Loan.ts'
import { layerOf } from './paths.ts'

/** R3F adds the camera. */
export type EventHit = Omit<PickHit, 'camera'>

/** A hit of R3F's ray, with the fields of a pick's. */
export function asPickHit(hit: Intersection, groupBy: QueryOptions['groupBy']): EventHit {
  return { ...hit, ...unitOfIntersection(hit, groupBy?.(hit.object)), pixelDistance: 0 }
}

/**
 * Runs one of R3F's own event handlers, so that bubbling, capture and misses are R3F's to the letter, on hits that
 * heed pick options. R3F passes its hits through `events.filter` before it calls anyone. That is borrowed up to
 * this point, where `onHits` is called too, so a user's handler finds it as it was.
 */
export function dispatch(
  root: RootStore,
  layers: EventLayer[],
  handle: () => void,
  onHits?: (hits: Intersection[]) => void,
): void {
  const loan = createLoan()

  /** The hits of R3F's own ray get the fields of a pick's here. */
  function completed(hit: Intersection): Intersection {
    if ('pixelDistance' in hit) return hit
    const store = layerOf(hit.object)
    return asPickHit(hit, layers.find(({ layer }) => layer === store)?.settings.current.groupBy)
  }

  const { events } = root.getState()
  const { filter } = events
  // R3F 10 would put a move off until its next frame, when the raycaster is its own again.
  loan.replace(events as { frameTimedRaycasts?: boolean }, 'frameTimedRaycasts', false)
  loan.replace(events, 'filter', (all, state) => {
    loan.giveBack()
    onHits?.(all)
    const hits = all.filter((hit) => !pickOption(hit.object, 'disabled')).map(completed)
    return filter ? filter(hits, state) : hits
  })

  try {
    handle()
  } finally {
    loan.giveBack()
  }
}
