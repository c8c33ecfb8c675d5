import { createHover, type Hover } from '../hover/Hover.ts'
import { createGestures, type Gesture } from '../input/gestures.ts'
import { isBehindHud } from '../input/gizmos.ts'
import { trackPresses, type PressListener } from '../input/Press.ts'
import { pinFields, restingPointer } from './layer.ts'
import { createPageInput } from './pageInput.ts'
import type { ClientPoint, PointerTarget } from './PointerTarget.ts'

export type GestureListener = (event: MouseEvent, target: PointerTarget) => void

/** What the hooks below one `<Picking>` or `<PickProvider>` share: its targets, and the pointer over them. */
export interface Scope {
  hover: Hover
  /** Makes a target take input, until the result is called. */
  add(target: PointerTarget): () => void
  /** Follows the pointer on a target's page until the result is called, also while the target takes no input. */
  watchPage(target: PointerTarget): () => void
  /** The targets that take input. */
  targets: ReadonlySet<PointerTarget>
  /** The target that the pointer was last over. */
  current: () => PointerTarget | undefined
  /** The target at a point of the page, whatever lies over it. */
  at(point: ClientPoint): PointerTarget | undefined
  /** The target that an event on `element` is meant for: none on an overlay or a HUD. */
  find: (event: MouseEvent, element: Element) => PointerTarget | undefined
  /** Calls back when `targets` or `current` changes, or a target has drawn its first frame. */
  subscribe: (listener: () => void) => () => void
  onGesture(gesture: Gesture, listener: GestureListener): () => void
  /** Tells the listeners of a gesture that came by another way than the pointer. */
  emit: (gesture: Gesture, event: MouseEvent, target: PointerTarget) => void
  /** Calls back at every step of a press, before the scene sees its event. */
  onPress(listener: PressListener): () => void
}

const PRESS_EVENTS = ['pointerdown', 'pointermove', 'pointerup', 'pointercancel']
const GESTURE_EVENTS = ['click', 'dblclick', 'contextmenu']
/** After these, a still pointer may have another answer although the scene is the same. */
const STALING_EVENTS = ['scroll', 'webglcontextrestored']

function join<T>(set: Set<T>, member: T): () => void {
  set.add(member)
  return () => void set.delete(member)
}

/** Calls back once R3F has drawn. It asks for its first frame after this runs, so that takes two callbacks. */
function afterFirstFrame(callback: () => void): () => void {
  let frame = requestAnimationFrame(() => (frame = requestAnimationFrame(callback)))
  return () => cancelAnimationFrame(frame)
}

/**
 * `home` is current from the start, so that a `<Picking>`'s children have a picker in their first render. With
 * its provider's `hover`, the hooks in the scene and those beside it share their picks.
 */
export function createScope(home?: PointerTarget, hover: Hover = createHover()): Scope {
  const targets = new Set<PointerTarget>()
  const subscribers = new Set<() => void>()
  const gestureListeners: Record<Gesture, Set<GestureListener>> = {
    click: new Set(),
    dblclick: new Set(),
    contextmenu: new Set(),
  }
  let current = home

  const notify = (): void => subscribers.forEach((call) => call())
  const emit: Scope['emit'] = (gesture, event, target) => {
    if (targets.has(target)) gestureListeners[gesture].forEach((call) => call(event, target))
  }
  const gestures = createGestures({
    route: find,
    wants: (gesture) => gestureListeners[gesture].size > 0,
    emit,
  })
  const pressListeners = new Set([gestures.onPress])
  const presses = trackPresses(find, (step, press) => pressListeners.forEach((call) => call(step, press)))
  const listenOnPageOf = createPageInput({
    types: [...PRESS_EVENTS, 'pointerover', 'pointerout', ...GESTURE_EVENTS, ...STALING_EVENTS],
    onEvent: handle,
    onEarlyClick: gestures.swallowSpentClick,
    onBlur: presses.cancel,
  })

  function highest(accepts: (target: PointerTarget) => boolean): PointerTarget | undefined {
    let best: PointerTarget | undefined
    for (const target of targets)
      if ((!best || target.rank() >= best.rank()) && accepts(target)) best = target
    return best
  }

  function find(event: MouseEvent, element: Element): PointerTarget | undefined {
    // R3F cannot aim at the keyboard cursor's events, which are never dispatched.
    const canAim = event.isTrusted || event.target !== null
    const isBlocked = ({ layer }: PointerTarget): boolean =>
      Boolean(layer && canAim && isBehindHud(layer, event))
    return highest((target) => target.takes(element) && target.covers(event) && !isBlocked(target))
  }

  function setCurrent(target: PointerTarget | undefined): void {
    if (target === current) return
    current = target
    notify()
  }

  function followPointer(event: PointerEvent, element: Element): void {
    const { type, pointerType } = event
    if (type === 'pointerup') return
    if (type === 'pointerout' && pointerType === 'touch') return hover.lift()
    // Whatever the pointer enters next sends its own `pointerover`.
    if (type === 'pointerout' || type === 'pointercancel') return hover.move(event, undefined)
    if ([...targets].some((target) => target.takes(element))) pinFields(event, ['offsetX', 'offsetY'])
    if (targets.size > 1) setCurrent(find(event, element) ?? current)
    hover.move(event, element)
  }

  function handle(event: Event, element: Element): void {
    if (STALING_EVENTS.includes(event.type)) return hover.refresh()
    if (GESTURE_EVENTS.includes(event.type)) return gestures.handle(event as MouseEvent, element)
    if (PRESS_EVENTS.includes(event.type)) presses.handle(event as PointerEvent, element)
    followPointer(event as PointerEvent, element)
  }

  function watchPage(target: PointerTarget): () => void {
    const stops = [listenOnPageOf(target), hover.addReporter()]
    return () => stops.forEach((stop) => stop())
  }

  function add(target: PointerTarget): () => void {
    const stopWatching = watchPage(target)
    targets.add(target)
    if (!current || target.rank() > current.rank()) current = target
    notify()
    const resting = target.layer && restingPointer(target.layer)
    if (resting) hover.move(resting, resting.target as Element)
    hover.refresh()

    function markDrawn(): void {
      target.drawn = true
      notify()
    }
    const stopWaiting = target.drawn ? undefined : afterFirstFrame(markDrawn)

    return () => {
      stopWaiting?.()
      targets.delete(target)
      if (presses.newest()?.target === target || targets.size === 0) presses.cancel()
      stopWatching()
      if (current === target) current = home ?? [...targets][0]
      notify()
      hover.refresh()
    }
  }

  return {
    hover,
    targets,
    add,
    watchPage,
    find,
    emit,
    current: () => current,
    at: (point) => highest((target) => target.covers(point)),
    subscribe: (listener) => join(subscribers, listener),
    onGesture: (gesture, listener) => join(gestureListeners[gesture], listener),
    onPress: (listener) => join(pressListeners, listener),
  }
}
