import type { RootStore } from '@react-three/fiber'
import type { Intersection, Object3D, Raycaster } from 'three'
import type { GpuLayer, LayerHits } from './layerHits.ts'
import { closest, instanceOf } from './paths.ts'

function priorityOf({ object }: Intersection): number {
  const managed = closest(object, instanceOf)
  return (managed && instanceOf(managed)?.root.getState().events.priority) ?? 0
}

interface Place {
  depth: number
  rank: number
}

/** Picks are in the picture's order, not by distance: each is merged as if no further than those after it. */
function place(drawn: Intersection[], places: Map<Intersection, Place>): void {
  let depth = Infinity
  for (let rank = drawn.length - 1; rank >= 0; rank--) {
    depth = Math.min(depth, drawn[rank].distance)
    places.set(drawn[rank], { depth, rank })
  }
}

/**
 * Runs one of R3F's own event handlers on our hits, so that bubbling, capture and misses are R3F's to the
 * letter. R3F asks each layer's raycaster for hits, sorts them, and passes them through `events.filter` before
 * it calls anyone. Both are borrowed up to that point, so a user's handler finds them as they were.
 *
 * `hitsOf` is called once R3F has aimed the layer. Where it returns nothing, R3F's ray answers.
 */
export function dispatch(
  root: RootStore,
  layers: Iterable<GpuLayer>,
  hitsOf: (gpu: GpuLayer) => LayerHits | undefined,
  handle: () => void,
): void {
  const places = new Map<Intersection, Place>()
  const undo: (() => void)[] = []
  const giveBack = (): void =>
    undo
      .splice(0)
      .reverse()
      .forEach((step) => step())

  function borrow<Owner extends object, Key extends keyof Owner>(
    owner: Owner,
    key: Key,
    value: Owner[Key],
  ): void {
    const old = owner[key]
    undo.push(Object.hasOwn(owner, key) ? () => (owner[key] = old) : () => delete owner[key])
    owner[key] = value
  }

  for (const gpu of layers) {
    const { raycaster } = gpu.layer.getState()
    const byRay = raycaster.intersectObject.bind(raycaster)
    let asked = false
    let answer: LayerHits | undefined
    const intersect = (object: Object3D, recursive?: boolean, target?: Intersection[]): Intersection[] => {
      // A nested portal's `compute` uses this raycaster too, but not in R3F's manner.
      if (recursive !== true) return byRay(object, recursive, target)
      if (asked) return answer ? [] : byRay(object, true)
      asked = true
      answer = hitsOf(gpu)
      if (!answer) return byRay(object, true)
      place(answer.drawn, places)
      return [...answer.drawn, ...answer.byRay]
    }
    borrow(raycaster, 'intersectObject', intersect as Raycaster['intersectObject'])
  }

  const { events } = root.getState()
  const { filter } = events
  borrow(events, 'filter', (hits, state) => {
    giveBack()
    const placeOf = (hit: Intersection): Place => places.get(hit) ?? { depth: hit.distance, rank: 0 }
    hits.sort(
      (a, b) =>
        priorityOf(b) - priorityOf(a) ||
        placeOf(a).depth - placeOf(b).depth ||
        placeOf(a).rank - placeOf(b).rank,
    )
    return filter ? filter(hits, state) : hits
  })

  try {
    handle()
  } finally {
    giveBack()
  }
}
