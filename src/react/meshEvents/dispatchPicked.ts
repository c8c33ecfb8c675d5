import type { RootStore } from '@react-three/fiber'
import type { Intersection, Object3D, Raycaster } from 'three'
import { dispatch } from './dispatch.ts'
import type { EventLayer } from './EventLayer.ts'
import type { LayerHits } from './layerHits.ts'
import { createLoan } from './Loan.ts'
import { layerOf } from './paths.ts'

interface HitSource {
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

/** As `dispatch`, on the hits of picks. R3F asks each layer's raycaster for hits, so those are borrowed too. */
export function dispatchPicked(root: RootStore, source: HitSource, handle: () => void): void {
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

  try {
    dispatch(root, source.layers, handle, (hits) => {
      loan.giveBack()
      if (places.size > 0) sortByPlace(hits, places)
    })
  } finally {
    loan.giveBack()
  }
}
