import { createGestures, type Gesture, type Press } from '../input/gestures.ts'
import { createHover, type Hover } from '../hover/Hover.ts'
import type { ClientPoint, PointerTarget } from './PointerTarget.ts'

export type GestureListener = (event: MouseEvent, surface: PointerTarget) => void
export type PressListener = (event: PointerEvent, press: Press) => void

/** What the hooks below one `<Picking>` or `<PickProvider>` share: its surfaces, and the pointer over them. */
export interface Scope {
  hover: Hover
  add(surface: PointerTarget): () => void
  /** The surface that the pointer was last over. */
  current: () => PointerTarget | undefined
  /** The surface at a point of the page. Given an event's `target`, none where that is an overlay. */
  at: (point: ClientPoint, target?: Element) => PointerTarget | undefined
  /** Calls back when `current` changes or a surface has drawn its first frame. */
  subscribe: (listener: () => void) => () => void
  onGesture(gesture: Gesture, listener: GestureListener): () => void
  /** Calls back with every pointer event from a press's start to its end, before the scene sees it. */
  onPress(listener: PressListener): () => void
}

const POINTER_EVENTS = ['down', 'move', 'up', 'cancel', 'over', 'out'].map((name) => `pointer${name}`)
/** After these, a still pointer may have another answer although the scene is the same. */
const STALING_EVENTS = ['scroll', 'webglcontextrestored']
const EVENTS = [...POINTER_EVENTS, ...STALING_EVENTS, 'click', 'dblclick', 'contextmenu']

function join<T>(set: Set<T>, member: T): () => void {
  set.add(member)
  return () => void set.delete(member)
}

/**
 * `home` is current from the start, so that a `<Picking>`'s children have a picker in their first render. With
 * its provider's `hover`, the hooks in the scene and those beside it share their picks.
 */
export function createScope(home?: PointerTarget, hover: Hover = createHover()): Scope {
  const surfaces = new Set<PointerTarget>()
  const subscribers = new Set<() => void>()
  const pressListeners = new Set<PressListener>()
  const gestureListeners: Record<Gesture, Set<GestureListener>> = {
    click: new Set(),
    dblclick: new Set(),
    contextmenu: new Set(),
  }
  const gestures = createGestures({
    route: (event) => find(event, targetOf(event)),
    wants: (gesture) => gestureListeners[gesture].size > 0,
    emit: (gesture, event, surface) => gestureListeners[gesture].forEach((call) => call(event, surface)),
  })
  let current = home

  const notify = (): void => subscribers.forEach((call) => call())
  const targetOf = (event: Event): Element => event.composedPath()[0] as Element

  function find(point: ClientPoint, target?: Element): PointerTarget | undefined {
    let best: PointerTarget | undefined
    for (const surface of surfaces) {
      if (best && surface.rank() < best.rank()) continue
      if ((!target || surface.takes(target)) && surface.covers(point)) best = surface
    }
    return best
  }

  function setCurrent(surface: PointerTarget | undefined): void {
    if (surface === current) return
    current = surface
    notify()
  }

  function handle(anyEvent: Event): void {
    if (STALING_EVENTS.includes(anyEvent.type)) return hover.refresh()
    const event = anyEvent as PointerEvent
    const { type } = event
    gestures.handle(event)
    if (!type.startsWith('pointer')) return

    const press = gestures.press()
    if (press) pressListeners.forEach((call) => call(event, press))
    // Whatever the pointer enters next sends its own `pointerover`.
    if (type === 'pointerout' || type === 'pointercancel') return hover.move(event, undefined)
    if (type === 'pointerup') return
    const target = targetOf(event)
    if (surfaces.size > 1) setCurrent(find(event, target) ?? current)
    hover.move(event, target)
  }

  const swallow = (event: Event): void => gestures.swallowSpentClick(event as MouseEvent)

  /** On the document and in the capture phase: R3F's event source can change, and controls must come later. */
  function connect(document: Document | undefined, verb: 'addEventListener' | 'removeEventListener'): void {
    if (!document || [...surfaces].some((other) => other.document === document)) return
    for (const type of EVENTS) document[verb](type, handle, true)
    document.defaultView?.[verb]('click', swallow, true)
  }

  return {
    hover,
    current: () => current,
    at: find,
    subscribe: (listener) => join(subscribers, listener),
    onGesture: (gesture, listener) => join(gestureListeners[gesture], listener),
    onPress: (listener) => join(pressListeners, listener),
    add(surface) {
      connect(surface.document, 'addEventListener')
      surfaces.add(surface)
      if (!current || surface.rank() > current.rank()) current = surface
      notify()
      hover.refresh()

      // R3F asks for its first frame after this runs, so only the second callback is sure to follow it.
      let frame = surface.drawn
        ? 0
        : requestAnimationFrame(() => {
            frame = requestAnimationFrame(() => {
              surface.drawn = true
              notify()
            })
          })

      return () => {
        if (frame) cancelAnimationFrame(frame)
        surfaces.delete(surface)
        connect(surface.document, 'removeEventListener')
        if (surfaces.size === 0) gestures.stop()
        if (current === surface) setCurrent(home ?? [...surfaces][0])
        hover.refresh()
      }
    },
  }
}
