import type { PointerTarget } from '../scope/PointerTarget.ts'
import { distance, type Press, type PressListener } from './Press.ts'

export type Gesture = 'click' | 'dblclick' | 'contextmenu'

/** Browsers move a tap's click toward the nearest control, by less than this many CSS pixels. */
const CLICK_REACH = 32
const LONG_PRESS_MS = 500

interface GestureHost {
  /** The target that an event is meant for. */
  route(event: MouseEvent, element: Element): PointerTarget | undefined
  wants(gesture: Gesture): boolean
  emit(gesture: Gesture, event: MouseEvent, target: PointerTarget): void
}

interface Gestures {
  onPress: PressListener
  /** Takes a `click`, `dblclick` or `contextmenu`. */
  handle(event: MouseEvent, element: Element): void
  /** Must see a click before any other listener does. */
  swallowSpentClick: (event: MouseEvent) => void
}

/** A finger or a pen's tip, which have no right button. */
function isContact({ down }: Press): boolean {
  return (down.pointerType === 'touch' || down.pointerType === 'pen') && down.button === 0
}

/** Tells clicks, double clicks and context menus from drags, alike for mouse, touch and pen. */
export function createGestures(host: GestureHost): Gestures {
  /** The press whose click or context menu has yet to come. */
  let press: Press | undefined
  let lastClicked: Press | undefined
  /** A context menu asked for while the button is held, which waits to see whether a drag follows. */
  let waitingMenu: MouseEvent | undefined
  let longPressTimer: ReturnType<typeof setTimeout> | undefined

  /** Events from a keyboard or a script follow no press, and an earlier drag must not count against them. */
  function pressBehind(event: MouseEvent): Press | undefined {
    if (!press || (press.held && event.type === 'click')) return undefined
    return distance(press.last, event) < CLICK_REACH ? press : undefined
  }

  function emitFor(behind: Press, gesture: Gesture, event: MouseEvent): void {
    if (behind.target && !behind.dragged) host.emit(gesture, event, behind.target)
  }

  function emit(gesture: Gesture, event: MouseEvent, element: Element, behind: Press | undefined): void {
    if (behind) return emitFor(behind, gesture, event)
    const target = host.route(event, element)
    if (target) host.emit(gesture, event, target)
  }

  /** iOS sends no `contextmenu` for a long press and Android sends its own, so whichever is first counts. */
  function longPress(held: Press): void {
    if (held.dragged || held.spent || !held.target || !host.wants('contextmenu')) return
    held.spent = true
    emitFor(held, 'contextmenu', held.down)
  }

  function contextMenu(event: MouseEvent, element: Element): void {
    const behind = pressBehind(event)
    if (!host.wants('contextmenu') || !(behind ? behind.target : host.route(event, element))) return
    event.preventDefault()
    // macOS and Linux ask as the button goes down, Windows as it comes up.
    if (!behind?.held) {
      emit('contextmenu', event, element, behind)
      if (behind) press = undefined
    } else if (isContact(behind)) {
      longPress(behind)
    } else {
      waitingMenu = event
      // Safari follows a Ctrl-click's menu with a click.
      behind.spent ||= behind.down.button === 0
    }
  }

  function click(event: MouseEvent, element: Element): void {
    lastClicked = pressBehind(event)
    if (!press?.held) press = undefined
    emit('click', event, element, lastClicked)
  }

  function doubleClick(event: MouseEvent, element: Element): void {
    const wasNoClick = lastClicked && (lastClicked.dragged || !lastClicked.target)
    if (!wasNoClick) emit('dblclick', event, element, undefined)
  }

  return {
    onPress(step, stepped) {
      if (step === 'move') return
      clearTimeout(longPressTimer)
      if (step === 'release' && waitingMenu) emitFor(stepped, 'contextmenu', waitingMenu)
      waitingMenu = undefined
      if (step !== 'down') return
      press = stepped
      if (press.target && isContact(press)) longPressTimer = setTimeout(longPress, LONG_PRESS_MS, press)
    },
    handle(event, element) {
      if (event.type === 'click') click(event, element)
      else if (event.type === 'dblclick') doubleClick(event, element)
      else contextMenu(event, element)
    },
    swallowSpentClick(event) {
      if (!pressBehind(event)?.spent) return
      press = undefined
      event.stopPropagation()
    },
  }
}
