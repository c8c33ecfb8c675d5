import type { ClientPoint, PointerTarget } from '../scope/PointerTarget.ts'
import { isGizmoHeld } from './gizmos.ts'

/** One button or finger going down, and what has become of it. */
export interface Press {
  down: PointerEvent
  last: PointerEvent
  /** What it went down on. */
  element: Element
  /** Absent when the press belongs to an overlay or a gizmo. */
  target: PointerTarget | undefined
  held: boolean
  dragged: boolean
  /** Set by a gesture that has used the press up: nobody gets the click that ends it. */
  spent: boolean
  /** Set by a drag to keep the press's moves from the scene and its controls. */
  muted: boolean
}

/** Every press goes `down`, makes any number of `move`s, and ends in exactly one `release` or `cancel`. */
export type PressStep = 'down' | 'move' | 'release' | 'cancel'
export type PressListener = (step: PressStep, press: Press) => void

interface PressTracker {
  handle(event: PointerEvent, element: Element): void
  /** The newest press, which stays after its end. */
  newest(): Press | undefined
  cancel: () => void
}

/** CSS pixels that a pointer may stray before a press is a drag. */
const SLOP: Record<string, number> = { mouse: 4, pen: 8, touch: 10 }
/** For each `event.button`, its bit in `event.buttons`. */
const BUTTON_BITS = [1, 4, 2, 8, 16, 32]

export function distance(a: ClientPoint, b: ClientPoint): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)
}

function stepOf(event: PointerEvent, { down }: Press): PressStep {
  if (event.type === 'pointerup') return 'release'
  if (event.type === 'pointercancel') return 'cancel'
  // A script's events seldom fill in `buttons`, and a finger has none.
  if (!event.isTrusted || event.pointerType === 'touch') return 'move'
  // While another button is held, a release comes as a move that names the button.
  if (event.button === down.button && !(event.buttons & BUTTON_BITS[down.button])) return 'release'
  const releaseWentUnseen = event.buttons === 0
  return releaseWentUnseen ? 'cancel' : 'move'
}

/** The state machine under every click, long press and drag. `route` gives the target of a press. */
export function trackPresses(
  route: (event: PointerEvent, element: Element) => PointerTarget | undefined,
  report: PressListener,
): PressTracker {
  let press: Press | undefined

  /** The one way out. */
  function end(step: 'release' | 'cancel'): void {
    if (!press?.held) return
    press.held = false
    press.dragged ||= step === 'cancel'
    report(step, press)
  }

  function begin(down: PointerEvent, element: Element): void {
    const isSecondFinger = !down.isPrimary && press?.down.pointerId !== down.pointerId
    const makesPinch = isSecondFinger && press?.held
    end('cancel')
    if (makesPinch) return
    const target = route(down, element)
    // A later finger of a pinch is no click either.
    const dragged = isSecondFinger && down.isTrusted
    press = { down, last: down, element, target, held: true, dragged, spent: false, muted: false }
    report('down', press)
  }

  function advance(held: Press, event: PointerEvent): void {
    // A gizmo has seen the press only by the time of the event that follows it.
    const layer = held.last === held.down ? held.target?.layer : undefined
    if (layer && isGizmoHeld(layer, event.pointerId)) held.target = undefined
    const step = stepOf(event, held)
    held.last = event
    held.dragged ||= distance(held.down, event) > (SLOP[event.pointerType] ?? SLOP.mouse)
    if (step === 'release' || step === 'cancel') return end(step)
    report('move', held)
    if (held.muted) event.stopPropagation()
  }

  return {
    handle(event, element) {
      if (event.type === 'pointerdown') begin(event, element)
      else if (press?.held && event.pointerId === press.down.pointerId) advance(press, event)
    },
    newest: () => press,
    cancel: () => end('cancel'),
  }
}
