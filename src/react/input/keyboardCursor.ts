import { openCrosshair, type Crosshair } from '../overlay/crosshair.ts'
import type { Gesture } from './gestures.ts'
import { listenToPage, shadowRootOf } from './listenToPage.ts'

/** Takes the cursor's input as it takes a pointer's. The events are made here, and never dispatched. */
interface CursorListener {
  /** With no element, the cursor has gone. */
  move(event: MouseEvent, element: Element | undefined): void
  emit(gesture: Gesture, event: MouseEvent): void
}

const ARROWS: Record<string, [x: number, y: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}
/** CSS pixels for each press of an arrow key, and with Shift. */
const [STEP, FINE_STEP] = [10, 1]
const DOUBLE_CLICK_MS = 500

/** `application` makes a screen reader pass the arrow keys on. */
const ATTRIBUTES = {
  tabindex: '0',
  role: 'application',
  'aria-label': '3D scene. Arrow keys move the cursor, and Enter picks.',
}

const isMenuKey = ({ key, shiftKey }: KeyboardEvent): boolean =>
  key === 'ContextMenu' || (key === 'F10' && shiftKey)

/** Puts an element in the tab order, with what the app has not set itself. Returns the function that undoes it. */
function makeFocusable(element: HTMLElement): () => void {
  const added = Object.entries(ATTRIBUTES).filter(([name]) => !element.hasAttribute(name))
  for (const [name, value] of added) element.setAttribute(name, value)
  // The crosshair shows the focus. A ring would also come up after a click, at the app's first shortcut.
  const { outlineStyle } = element.style
  if (added.some(([name]) => name === 'tabindex')) element.style.outlineStyle = 'none'
  return () => {
    for (const [name] of added) element.removeAttribute(name)
    element.style.outlineStyle = outlineStyle
  }
}

function driveCursor(element: HTMLElement, listeners: Set<CursorListener>): () => void {
  /** CSS pixels from the element's centre. */
  const offset = { x: 0, y: 0 }
  let crosshair: Crosshair | undefined
  /** After a press on the scene its keys stay the app's, until the focus comes by Tab. */
  let focusedByPointer = false
  let lastClickTime = -Infinity

  function eventAtCursor(type: string, key?: KeyboardEvent): MouseEvent {
    const { left, top, width, height } = element.getBoundingClientRect()
    offset.x = Math.max(-width / 2, Math.min(offset.x, width / 2 - 1))
    offset.y = Math.max(-height / 2, Math.min(offset.y, height / 2 - 1))
    const { shiftKey, ctrlKey, altKey, metaKey } = key ?? {}
    const place = { clientX: left + width / 2 + offset.x, clientY: top + height / 2 + offset.y }
    return new PointerEvent(type, { ...place, shiftKey, ctrlKey, altKey, metaKey })
  }

  function show(): void {
    if (focusedByPointer) return
    const event = eventAtCursor('pointermove')
    crosshair ??= openCrosshair(element)
    crosshair.moveTo(event)
    for (const listener of listeners) listener.move(event, element)
  }

  function hide(): void {
    if (!crosshair) return
    crosshair.remove()
    crosshair = undefined
    const event = eventAtCursor('pointerout')
    for (const listener of listeners) listener.move(event, undefined)
  }

  function emit(gesture: Gesture, key: KeyboardEvent): void {
    const event = eventAtCursor(gesture, key)
    for (const listener of listeners) listener.emit(gesture, event)
  }

  function click(key: KeyboardEvent): void {
    if (key.repeat) return
    emit('click', key)
    const isSecond = key.timeStamp - lastClickTime < DOUBLE_CLICK_MS
    if (isSecond) emit('dblclick', key)
    lastClickTime = isSecond ? -Infinity : key.timeStamp
  }

  function onKeyDown(key: KeyboardEvent): void {
    if (focusedByPointer || key.target !== element) return
    const arrow = key.altKey || key.metaKey ? undefined : ARROWS[key.key]
    if (arrow) {
      const step = key.shiftKey ? FINE_STEP : STEP
      offset.x += arrow[0] * step
      offset.y += arrow[1] * step
      lastClickTime = -Infinity
      show()
    } else if (key.key === 'Enter' || key.key === ' ') click(key)
    else if (isMenuKey(key)) emit('contextmenu', key)
    else return
    key.preventDefault()
  }

  function onKeyUp(key: KeyboardEvent): void {
    // Windows opens its own menu as the key comes up.
    if (!focusedByPointer && isMenuKey(key)) key.preventDefault()
  }

  function onPage(event: Event, at: Element): void {
    if (event.type === 'keydown' && (event as KeyboardEvent).key === 'Tab') focusedByPointer = false
    if (event.type === 'scroll' && crosshair) show()
    if (event.type !== 'pointerdown') return
    // A menu that was opened by a press gives the focus back to the scene.
    if (!at.closest?.('.pick-menu')) focusedByPointer = element.contains(at)
    if (focusedByPointer) hide()
  }

  function connect(verb: 'addEventListener' | 'removeEventListener'): void {
    element[verb]('focus', show)
    element[verb]('blur', hide)
    element[verb]('keydown', onKeyDown as EventListener)
    element[verb]('keyup', onKeyUp as EventListener)
  }

  const shadowRoots = [shadowRootOf(element) ?? []].flat()
  const stopListening = listenToPage(
    element.ownerDocument,
    shadowRoots,
    ['keydown', 'pointerdown', 'scroll'],
    onPage,
  )
  const restoreAttributes = makeFocusable(element)
  connect('addEventListener')
  return () => {
    hide()
    connect('removeEventListener')
    stopListening()
    restoreAttributes()
  }
}

const cursors = new WeakMap<HTMLElement, { listeners: Set<CursorListener>; stop: () => void }>()

/** Gives a canvas or a drei View a crosshair that the keyboard moves and clicks with, while anyone listens. */
export function listenToKeyboardCursor(element: HTMLElement, listener: CursorListener): () => void {
  const listeners = cursors.get(element)?.listeners ?? new Set()
  if (listeners.size === 0) cursors.set(element, { listeners, stop: driveCursor(element, listeners) })
  listeners.add(listener)
  return () => {
    if (listeners.size === 1) cursors.get(element)!.stop()
    listeners.delete(listener)
  }
}
