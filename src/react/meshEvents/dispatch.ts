import type { RootStore } from '@react-three/fiber'
import type { Intersection, Object3D, Raycaster } from 'three'
import { pickOption } from '../../units/pickOptions.ts'
import type { EventLayer } from './EventLayer.ts'
import { asPickHit, type LayerHits } from './layerHits.ts'
import { createLoan } from './Loan.ts'
import { layerOf } from './paths.ts'

export interface HitSource {
  /** Every `<Picking>` of the canvas, and those of them whose events are driven by picks. */
  layers: EventLayer[]
  gpuLayers: EventLayer[]
  /** Called once R3F has aimed the layer. Where it returns nothing, R3F's ray answers. */
  hitsOf(layer: EventLayer): LayerHits | undefined
}

interface Place {
  depth: number
  rank: number
}

/** Picks are in the picture's order, not by distance: each is merged as if no further than those after it. */
function notePlaces(drawn: Intersection[], places: Map<Intersection, Place>): void {
  let depth = Infinity
  for (let rank = drawn.length - 1; rank >= 0; rank--) {
    depth = Math.min(depth, drawn[rank].distance)
    places.set(drawn[rank], { depth, rank })
  }
}

function sortByPlace(hits: Intersection[], places: Map<Intersection, Place>): void {
  const priorityOf = ({ object }: Intersection): number => layerOf(object)?.getState().events.priority ?? 0
  const placeOf = (hit: Intersection): Place => places.get(hit) ?? { depth: hit.distance, rank: 0 }
  hits.sort(
    (a, b) =>
      priorityOf(b) - priorityOf(a) ||
      placeOf(a).depth - placeOf(b).depth ||
      placeOf(a).rank - placeOf(b).rank,
  )
}

/** An `intersectObject` that gives R3F all of a layer's hits at its first question, and none after. */
function answerOnce(
  raycaster: Raycaster,
  getHits: () => Intersection[] | undefined,
): Raycaster['intersectObject'] {
  const byRay = raycaster.intersectObject.bind(raycaster)
  let state: 'unasked' | 'answered' | 'leftToRay' = 'unasked'
  function intersect(object: Object3D, recursive?: boolean, target?: Intersection[]): Intersection[] {
    // A nested portal's `compute` uses this raycaster too, but not in R3F's manner.
    if (recursive !== true || state === 'leftToRay') return byRay(object, recursive, target)
    if (state === 'answered') return []
    const hits = getHits()
    state = hits ? 'answered' : 'leftToRay'
    return hits ?? byRay(object, true)
  }
  return intersect as Raycaster['intersectObject']
}

/**
 * Runs one of R3F's own event handlers on our hits, so that bubbling, capture and misses are R3F's to the
 * letter. R3F asks each layer's raycaster for hits, sorts them, and passes them through `events.filter` before
 * it calls anyone. Both are borrowed up to that point, so a user's handler finds them as they were.
 */
export function dispatch(root: RootStore, source: HitSource, handle: () => void): void {
  const places = new Map<Intersection, Place>()
  const loan = createLoan()

  for (const layer of source.gpuLayers) {
    const { raycaster } = layer.layer.getState()
    function getHits(): Intersection[] | undefined {
      const hits = source.hitsOf(layer)
      if (hits) notePlaces(hits.drawn, places)
      return hits && [...hits.drawn, ...hits.byRay]
    }
    loan.replace(raycaster, 'intersectObject', answerOnce(raycaster, getHits))
  }

  /** The hits of R3F's own ray get the fields of a pick's here. */
  function completed(hit: Intersection): Intersection {
    if ('pixelDistance' in hit) return hit
    const store = layerOf(hit.object)
    return asPickHit(hit, source.layers.find(({ layer }) => layer === store)?.settings.current.groupBy)
  }

  const { events } = root.getState()
  const { filter } = events
  // R3F 10 would put a move off until its next frame, when the raycaster is its own again.
  loan.replace(events as { frameTimedRaycasts?: boolean }, 'frameTimedRaycasts', false)
  loan.replace(events, 'filter', (all, state) => {
    loan.giveBack()
    if (places.size > 0) sortByPlace(all, places)
    const hits = all.filter((hit) => !pickOption(hit.object, 'disabled')).map(completed)
    return filter ? filter(hits, state) : hits
  })

  try {
    handle()
  } finally {
    loan.giveBack()
  }
}
