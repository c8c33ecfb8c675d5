import type { RootStore } from '@react-three/fiber'
import type { PickHit } from '../../units/hit.ts'
import { logFailure } from '../state/failures.ts'
import { createFrameGate } from '../hover/frameGate.ts'
import { aim } from '../scope/layer.ts'
import { isWanted, layerHits, requestFor, type GpuLayer, type LayerHits } from './layerHits.ts'

export interface Moves {
  add(event: PointerEvent): void
  /** Delivers every waiting move now, so that the event that follows them keeps its place. */
  flush(): void
  /** The pointer has left: nothing is to follow the scene under it. */
  leave(): void
  stop(): void
}

/** Delivers a move to R3F. Where `hits` has no entry for a layer, it is picked on the spot and added. */
export type DeliverMove = (event: PointerEvent, hits: Map<GpuLayer, LayerHits>) => void

interface Move {
  event: PointerEvent
  /** The pointer stood still and the scene changed. */
  repeated: boolean
  picked: Map<GpuLayer, PickHit[]>
  ready: boolean
}

/** A slow GPU makes later moves merge, rather than queue up without end. */
const MAX_UNDER_WAY = 4

/** Some browsers forget these once an event's dispatch is over, and R3F reads them. */
function keep(event: PointerEvent): void {
  for (const name of ['offsetX', 'offsetY', 'target'] as const) {
    Object.defineProperty(event, name, { value: event[name], enumerable: true, configurable: true })
  }
}

function keysOf(hits: Map<GpuLayer, LayerHits>): string {
  return [...hits.values()].flatMap(({ drawn, byRay }) => [...drawn, ...byRay].map((hit) => hit.key)).join()
}

/** Picks for pointer moves without stalling: for each pointer's last move of a frame, delivered in order. */
export function createMoves(root: RootStore, layers: Set<GpuLayer>, deliver: DeliverMove): Moves {
  const waiting = new Map<number, PointerEvent>()
  const underWay: Move[] = []
  let trackers = new WeakMap<GpuLayer, () => boolean>()
  let last: PointerEvent | undefined
  let lastKeys = ''
  let skipped = false

  const listening = (): GpuLayer[] => [...layers].filter((gpu) => isWanted(gpu, 'onPointerMove'))

  function hasChanged(gpu: GpuLayer): boolean {
    if (!trackers.has(gpu)) trackers.set(gpu, gpu.surface.trackChanges())
    return trackers.get(gpu)!()
  }

  const gate = createFrameGate(() => {
    skipped = underWay.length >= (waiting.size > 0 ? MAX_UNDER_WAY : 1)
    if (skipped) return
    // Every tracker is called, so that each starts again from this frame.
    const changed = listening().map(hasChanged).includes(true)
    // A captured pointer is dragging something, which must get the pointer's moves and no others.
    const free = last && !root.getState().internal.capturedMap.has(last.pointerId)
    if (last && free && changed && waiting.size === 0) void start(last, true)
    for (const event of waiting.values()) void start(event, false)
    waiting.clear()
  })

  async function start(event: PointerEvent, repeated: boolean): Promise<void> {
    const move: Move = { event, repeated, picked: new Map(), ready: false }
    underWay.push(move)
    const picks = listening().map(async (gpu) => {
      if (!aim(gpu.layer, event)) return
      move.picked.set(gpu, (await gpu.surface.picker.pick(requestFor(gpu, 'onPointerMove'))).hits)
    })
    // A pick that failed is made again as the move is delivered, and that reports it.
    await Promise.allSettled(picks)
    move.ready = true
    while (underWay[0]?.ready) finish(underWay.shift()!)
    if (skipped && layers.size > 0) gate.request()
  }

  function finish({ event, repeated, picked }: Move): void {
    try {
      const hits = new Map<GpuLayer, LayerHits>()
      for (const [gpu, drawn] of picked) {
        if (aim(gpu.layer, event)) hits.set(gpu, layerHits(gpu, 'onPointerMove', drawn))
      }
      // A still pointer gets no move unless it is over other things than before.
      if (repeated && (keysOf(hits) === lastKeys || hits.size === 0)) return
      deliver(event, hits)
      lastKeys = keysOf(hits)
    } catch (error) {
      logFailure(error)
    } finally {
      if (last && last !== event) point(last)
    }
  }

  /** `state.pointer` and `events.update()` follow the newest move, whichever was delivered last. */
  function point(event: PointerEvent): void {
    root.getState().internal.lastEvent.current = event
    aim(root, event)
  }

  function leave(): void {
    last = undefined
    gate.stop()
  }

  function flush(): void {
    const moves = underWay.splice(0)
    for (const event of waiting.values())
      moves.push({ event, repeated: false, picked: new Map(), ready: true })
    waiting.clear()
    for (const move of moves) if (!move.repeated) finish(move)
    // What only followed the scene is asked again, with no stall.
    if (moves.some((move) => move.repeated)) {
      trackers = new WeakMap()
      gate.request()
    }
  }

  return {
    flush,
    leave,
    add(event) {
      keep(event)
      last = event
      gate.follow(true)
      if (listening().length === 0) {
        waiting.set(event.pointerId, event)
        return flush()
      }
      point(event)
      waiting.set(event.pointerId, event)
      gate.request()
    },
    stop() {
      leave()
      waiting.clear()
      underWay.length = 0
    },
  }
}
