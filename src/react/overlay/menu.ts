import { listenToPage, shadowRootOf } from '../input/listenToPage.ts'
import type { ClientPoint, PointerTarget } from '../scope/PointerTarget.ts'
import { adoptStyle } from './adoptStyle.ts'
import { MENU_STYLE } from './menuStyle.ts'
import { placeBeside } from './placeBeside.ts'
import { showOverlay } from './showOverlay.ts'

interface MenuOptions {
  at: ClientPoint
  labels: string[]
  /** What a screen reader calls the menu. */
  name: string
  className: string | undefined
  onActive(row: number): void
  /** Called once, after the menu is gone, with the chosen row if there is one. */
  onClose(row: number | undefined): void
}

/** CSS pixels between the pointer and the menu, so that a finger does not lift onto a row. */
const GAP = 4

/** Outside the menu, these close it. `close` is a dialog's. */
const CLOSING_EVENTS = ['pointerdown', 'wheel', 'close']

/** Input on the menu is not the scene's, even where R3F listens on an ancestor. */
const CONTAINED = [
  'pointerdown',
  'pointermove',
  'pointerup',
  'click',
  'dblclick',
  'contextmenu',
  'wheel',
  'keydown',
]

/** Opens a menu of plain-text rows, with the roles and keys of the ARIA menu pattern. Returns its `close`. */
export function openMenu(target: PointerTarget, options: MenuOptions): () => void {
  const { canvas, document = globalThis.document } = target
  const focusedInScene = canvas && shadowRootOf(canvas)?.activeElement
  const focusedBefore = (focusedInScene ?? document.activeElement) as HTMLElement | null

  const menu = document.createElement('div')
  menu.className = `pick-menu ${options.className ?? ''}`.trim()
  menu.role = 'menu'
  menu.ariaLabel = options.name
  const rows = options.labels.map((label, row) => {
    const item = menu.appendChild(document.createElement('div'))
    Object.assign(item, { className: 'pick-menu-item', role: 'menuitem', tabIndex: -1, textContent: label })
    item.onpointermove = () => activate(row)
    item.onfocus = () => activate(row)
    item.onclick = () => close(row)
    return item
  })
  let active = -1
  let closed = false

  function activate(row: number): void {
    if (row === active || row < 0) return
    active = row
    rows[row].focus()
    options.onActive(row)
  }

  function close(row?: number): void {
    if (closed) return
    closed = true
    const hadFocus = menu.contains((shadowRootOf(menu) ?? document).activeElement)
    cleanUps.forEach((cleanUp) => cleanUp())
    menu.remove()
    if (hadFocus) focusedBefore?.focus({ preventScroll: true })
    options.onClose(row)
  }

  /** The next row whose label starts with a typed letter. */
  function rowStartingWith(letter: string): number {
    const matches = (label: string): boolean => label.toLowerCase().startsWith(letter.toLowerCase())
    const next = options.labels.findIndex((label, row) => row > active && matches(label))
    return next < 0 ? options.labels.findIndex(matches) : next
  }

  menu.onkeydown = (event) => {
    const { key } = event
    if (key === 'ArrowDown') activate((active + 1) % rows.length)
    else if (key === 'ArrowUp') activate((active + rows.length - 1) % rows.length)
    else if (key === 'Home') activate(0)
    else if (key === 'End') activate(rows.length - 1)
    else if (key === 'Enter' || key === ' ') close(active)
    else if (key === 'Escape' || key === 'Tab') close()
    else if (key.length === 1 && !event.ctrlKey && !event.metaKey) activate(rowStartingWith(key))
    else return
    event.preventDefault()
  }
  // Windows asks for its own menu as the key that opened this one comes up.
  menu.onkeyup = (event) => {
    if (event.key === 'ContextMenu') event.preventDefault()
  }
  menu.oncontextmenu = (event) => event.preventDefault()
  for (const type of CONTAINED) menu.addEventListener(type, (event) => event.stopPropagation())

  showOverlay(menu, canvas)
  const shadowRoots = [shadowRootOf(menu) ?? []].flat()
  const cleanUps = [
    adoptStyle(menu, MENU_STYLE),
    listenToPage(document, shadowRoots, CLOSING_EVENTS, (_, element) => menu.contains(element) || close()),
  ]
  placeBeside(menu, options.at, GAP)
  activate(0)

  return () => close()
}
