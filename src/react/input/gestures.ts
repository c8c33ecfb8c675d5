import type { ClientPoint, PointerTarget } from '../scope/PointerTarget.ts'

export type Gesture = 'click' | 'dblclick' | 'contextmenu'

/** CSS pixels that a pointer may stray before a press is a drag. */
const SLOP: Record<string, number> = { mouse: 4, pen: 8, touch: 10 }
/** Browsers move a tap's click toward the nearest control, by less than this many CSS pixels. */
const CLICK_REACH = 32
const LONG_PRESS_MS = 500

/** One button or finger going down, and what has become of it. */
export interface Press {
  down: PointerEvent
  last: PointerEvent
  /** Absent when the press began on an overlay. */
  surface: PointerTarget | undefined
  held: boolean
  dragged: boolean
  /** Set by a gesture that has used the press up: nobody gets the click that ends it. */
  spent: boolean
  /** A context menu asked for while the button is held, which waits to see whether a drag follows. */
  menu?: MouseEvent
}

export interface GestureHost {
  /** The surface that an event is meant for. */
  route(event: MouseEvent): PointerTarget | undefined
  wants(gesture: Gesture): boolean
  emit(gesture: Gesture, event: MouseEvent, surface: PointerTarget): void
}

export interface Gestures {
  handle(event: PointerEvent): void
  /** Must see a click before any other listener does. */
  swallowSpentClick(event: MouseEvent): void
  press(): Press | undefined
  stop(): void
}

function distance(a: ClientPoint, b: ClientPoint): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)
}

/** Tells clicks, double clicks and context menus from drags, alike for mouse, touch and pen. */
export function createGestures(host: GestureHost): Gestures {
  let press: Press | undefined
  let clicked: Press | undefined
  let timer: ReturnType<typeof setTimeout> | undefined

  /** Events from a keyboard or a script follow no press, and an earlier drag must not count against them. */
  const pressBehind = (event: MouseEvent): Press | undefined =>
    press && distance(press.last, event) < CLICK_REACH ? press : undefined

  function emit(gesture: Gesture, event: MouseEvent, behind: Press | undefined): void {
    const surface = behind ? !behind.dragged && behind.surface : host.route(event)
    if (surface) host.emit(gesture, event, surface)
  }

  /** iOS sends no `contextmenu` for a long press and Android sends its own, so whichever is first counts. */
  function longPress(held: Press): void {
    if (!held.held || held.dragged || held.spent || !held.surface || !host.wants('contextmenu')) return
    held.spent = true
    emit('contextmenu', held.down, held)
  }

  function begin(event: PointerEvent): void {
    if (press?.held && !event.isPrimary && press.down.pointerId !== event.pointerId) {
      press.dragged = true
      return
    }
    clearTimeout(timer)
    const surface = host.route(event)
    press = { down: event, last: event, surface, held: true, dragged: false, spent: false }
    if (surface && isContact(press)) timer = setTimeout(longPress, LONG_PRESS_MS, press)
  }

  function advance(event: PointerEvent): void {
    if (!press?.held || event.pointerId !== press.down.pointerId) return
    press.last = event
    press.dragged ||=
      event.type === 'pointercancel' || distance(press.down, event) > (SLOP[event.pointerType] ?? SLOP.mouse)
    if (event.type === 'pointermove') return
    press.held = false
    clearTimeout(timer)
    if (press.menu) emit('contextmenu', press.menu, press)
  }

  function contextMenu(event: MouseEvent): void {
    const behind = pressBehind(event)
    if (!host.wants('contextmenu') || !(behind ? behind.surface : host.route(event))) return
    event.preventDefault()
    // macOS and Linux ask as the button goes down, Windows as it comes up.
    if (!behind?.held) {
      emit('contextmenu', event, behind)
      press = undefined
    } else if (isContact(behind)) longPress(behind)
    // Safari follows a Ctrl-click's menu with a click.
    else Object.assign(behind, { menu: event, spent: behind.down.button === 0 })
  }

  return {
    handle(event) {
      const { type } = event
      if (type === 'pointerdown') begin(event)
      else if (type === 'pointermove' || type === 'pointerup' || type === 'pointercancel') advance(event)
      else if (type === 'contextmenu') contextMenu(event)
      else if (type === 'dblclick') emit(type, event, clicked?.dragged ? clicked : undefined)
      else if (type === 'click') {
        clicked = pressBehind(event)
        press = undefined
        emit(type, event, clicked)
      }
    },
    swallowSpentClick(event) {
      if (!pressBehind(event)?.spent) return
      press = undefined
      event.stopPropagation()
    },
    press: () => press,
    stop() {
      clearTimeout(timer)
      press = clicked = undefined
    },
  }
}

/** A finger or a pen's tip, which have no right button. */
function isContact({ down }: Press): boolean {
  return (down.pointerType === 'touch' || down.pointerType === 'pen') && down.button === 0
}
