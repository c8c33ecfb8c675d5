import type { Events, RootStore } from '@react-three/fiber'
import type { PickHit } from '../../units/hit.ts'
import { createChangeWatch } from '../hover/ChangeWatch.ts'
import { createHoverScheduler } from '../hover/HoverScheduler.ts'
import { aim, pinFields } from '../scope/layer.ts'
import { logFailure } from '../state/failures.ts'
import { aimOnCanvas, isWanted, requestFor, type EventLayer } from './EventLayer.ts'
import { deliverLate } from './lateCapture.ts'
import { layerHits, rayHits, withMembers, type LayerHits } from './layerHits.ts'

/** An entry of `undefined` is a pick that failed, for which R3F's ray answers. */
type HitsByLayer = Map<EventLayer, LayerHits | undefined>

/** Delivers an event to R3F. Where `hits` has no entry for a layer, it is picked on the spot and added. */
export type Deliver = (name: keyof Events, event: PointerEvent, hits: HitsByLayer) => void

export interface EventQueue {
  /** `isLate` says that the event's dispatch is over, so that there is no gain in picking on the spot. */
  add(name: keyof Events, event: PointerEvent, isLate?: boolean): void
  /** The pointer is at `event` although it has not moved, as when the scene appears under it. */
  rest(event: PointerEvent): void
  stop(): void
}

interface Queued {
  name: keyof Events
  event: PointerEvent
  /** The pointer stood still and the scene changed. */
  repeated: boolean
  picked: Map<EventLayer, PickHit[] | undefined>
  ready: boolean
}

const MOVE = 'onPointerMove'
/** A slow GPU makes later moves merge, rather than queue up without end. */
const MAX_MOVES_UNDER_WAY = 4

const pin = (event: PointerEvent): void => pinFields(event, ['offsetX', 'offsetY', 'target'])

function keysOf(hits: HitsByLayer): string {
  const all = [...hits.values()].flatMap((layer) => (layer ? [...layer.drawn, ...layer.byRay] : []))
  return all.map((hit) => hit.key).join()
}

/**
 * Keeps a canvas's events in order while some wait for a pick. Moves always wait, and each pointer's last
 * move of a frame stands for the rest. Other events wait only where the picker cannot answer at once.
 */
export function createEventQueue(root: RootStore, layers: () => EventLayer[], deliver: Deliver): EventQueue {
  const movesOfFrame = new Map<number, PointerEvent>()
  const queue: Queued[] = []
  /** Where the pointer is, while it is over the canvas. */
  let lastMove: PointerEvent | undefined
  let lastKeys = ''
  const lastKeysByRay = new WeakMap<EventLayer, string | undefined>()
  const hasChanged = createChangeWatch()

  const wanting = (name: keyof Events): EventLayer[] => layers().filter((layer) => isWanted(layer, name))

  const scheduler = createHoverScheduler({
    overlap: MAX_MOVES_UNDER_WAY,
    isOverScene: () => lastMove !== undefined && layers().length > 0,
    // Every layer is asked, so that each is next compared with this frame.
    hasChanged: () => lastMove !== undefined && layers().map(hasChangedOn).includes(true),
    async pick() {
      // A captured pointer is dragging something, which must get the pointer's moves and no others.
      const isFree = lastMove && !root.getState().internal.capturedMap.has(lastMove.pointerId)
      if (movesOfFrame.size > 0) await enqueueMoves()
      else if (isFree && wanting(MOVE).length > 0) await enqueue(MOVE, lastMove!, true)
    },
  })

  /** Picks know nothing of the objects that keep R3F's ray, so their hits are compared instead. */
  function hasChangedOn(layer: EventLayer): boolean {
    const isAimed = isWanted(layer, MOVE) && aimOnCanvas(layer, lastMove!)
    const keysByRay = isAimed
      ? rayHits(layer, MOVE)
          .map((hit) => hit.key)
          .join()
      : undefined
    const rayChanged = keysByRay !== lastKeysByRay.get(layer)
    lastKeysByRay.set(layer, keysByRay)
    return (isAimed && hasChanged(layer.target, requestFor(layer, MOVE))) || rayChanged
  }

  function takeMoves(): PointerEvent[] {
    const moves = [...movesOfFrame.values()]
    movesOfFrame.clear()
    return moves
  }

  async function enqueueMoves(): Promise<void> {
    await Promise.all(takeMoves().map((move) => enqueue(MOVE, move, false)))
  }

  async function pickFor({ name, event, picked }: Queued, layer: EventLayer): Promise<void> {
    try {
      if (!aimOnCanvas(layer, event)) return
      const { hits } = await layer.target.picker.pick(requestFor(layer, name))
      picked.set(layer, withMembers(layer, hits))
    } catch (error) {
      logFailure(error)
      picked.set(layer, undefined)
    }
  }

  async function enqueue(name: keyof Events, event: PointerEvent, repeated: boolean): Promise<void> {
    const queued: Queued = { name, event, repeated, picked: new Map(), ready: false }
    queue.push(queued)
    await Promise.all(wanting(name).map((layer) => pickFor(queued, layer)))
    queued.ready = true
    while (queue[0]?.ready) finish(queue.shift()!)
  }

  function finish({ name, event, repeated, picked }: Queued): void {
    try {
      const hits: HitsByLayer = new Map()
      for (const [layer, drawn] of picked) {
        if (aimOnCanvas(layer, event)) hits.set(layer, drawn && layerHits(layer, name, drawn))
      }
      // A still pointer gets no move unless it is over other things than before.
      if (repeated && (keysOf(hits) === lastKeys || ![...hits.values()].some(Boolean))) return
      deliverLate(event, () => deliver(name, event, hits))
      if (name === MOVE) lastKeys = keysOf(hits)
      // The browser's own notice came before the press was delivered, if it came at all.
      if (name === 'onPointerUp') deliver('onLostPointerCapture', event, new Map())
    } catch (error) {
      logFailure(error)
    } finally {
      if (lastMove && lastMove !== event) noteNewestMove(lastMove)
    }
  }

  /** `state.pointer` and `events.update()` follow the newest move, whichever was delivered last. */
  function noteNewestMove(event: PointerEvent): void {
    root.getState().internal.lastEvent.current = event
    aim(root, event)
  }

  /** Delivers all that waits now, picking on the spot, so that the event that follows keeps its place. */
  function flush(): void {
    const waiting = queue.splice(0)
    for (const event of takeMoves()) {
      waiting.push({ name: MOVE, event, repeated: false, picked: new Map(), ready: true })
    }
    for (const queued of waiting) if (!queued.repeated) finish(queued)
    // What only followed the scene is asked again, with no stall.
    if (waiting.some((queued) => queued.repeated)) scheduler.refresh()
  }

  function mustWait(name: keyof Events): boolean {
    if (layers().every((layer) => layer.target.canPickSync())) return false
    return queue.length > 0 || movesOfFrame.size > 0 || wanting(name).length > 0
  }

  function add(name: keyof Events, event: PointerEvent, isLate = false): void {
    if (name === MOVE && layers().length > 0) {
      pin(event)
      lastMove = event
      scheduler.moved()
      if (wanting(MOVE).length > 0) {
        noteNewestMove(event)
        movesOfFrame.set(event.pointerId, event)
        return
      }
    }
    const waits = isLate || mustWait(name)
    if (waits) void enqueueMoves()
    else flush()
    if (name === 'onPointerLeave' || name === 'onPointerCancel') lastMove = undefined
    if (!waits) return deliver(name, event, new Map())
    pin(event)
    void enqueue(name, event, false)
  }

  return {
    add,
    rest(event) {
      if (lastMove || layers().length === 0) return
      pin(event)
      lastMove = event
      lastKeys = ''
      scheduler.refresh()
    },
    stop() {
      lastMove = undefined
      scheduler.stop()
      movesOfFrame.clear()
      queue.length = 0
    },
  }
}
