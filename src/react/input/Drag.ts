import type { PointerTarget } from '../scope/PointerTarget.ts'
import { guard, logFailure } from '../state/failures.ts'
import { holdControls } from './holdControls.ts'
import type { Press, PressStep } from './Press.ts'

/** What a tool does with a press that it has claimed. `onStart` is followed by one `onEnd` or one `onCancel`. */
export interface DragHandlers {
  /** True starts at the press, as a brush does. Default: at the first real move; till then it may be a click. */
  atPress?: boolean
  /** True leaves the press to any other tool that claims it. Default false. */
  yields?: boolean
  onStart?(down: PointerEvent): void
  /** Gets every move from the press on. Those ahead of the start come right after `onStart`. */
  onMove(event: PointerEvent): void
  /** Gets the release, which may lie elsewhere than the last move. */
  onEnd(event: PointerEvent): void
  onCancel(): void
}

/** A tool's answer to a press. While a promise is pending, the press's moves are kept from the controls. */
export type DragClaim = DragHandlers | undefined | Promise<DragHandlers | undefined>

export interface Drag {
  step(step: PressStep): void
  cancel: () => void
}

/** What the browser would make of the drag: selecting text, scrolling, or a menu that swallows the release. */
const BROWSER_GESTURES = ['selectstart', 'touchmove', 'contextmenu']

/** The presses that a tool has claimed without yielding. Tools under different scopes see the same event. */
const firmlyClaimed = new WeakSet<PointerEvent>()

function prevent(event: Event): void {
  if (event.cancelable) event.preventDefault()
}

/** Keeps the pointer's events coming over an iframe. The browser lets it go at the release. */
function capturePointer({ element, down }: Press): void {
  // A script's event has no pointer to capture, and a locked pointer cannot be captured.
  const canCapture = down.isTrusted && element.isConnected && !element.ownerDocument.pointerLockElement
  if (canCapture) element.setPointerCapture(down.pointerId)
}

/** Takes the page's other uses of a drag away, and lets Escape cancel. Returns the function that gives them back. */
function takeOverPage(document: Document, cancel: () => void): () => void {
  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return
    // Or it would also close a dialog that the canvas is in.
    prevent(event)
    cancel()
  }
  document.addEventListener('keydown', onKey, true)
  for (const type of BROWSER_GESTURES) document.addEventListener(type, prevent, { passive: false })
  return () => {
    document.removeEventListener('keydown', onKey, true)
    for (const type of BROWSER_GESTURES) document.removeEventListener(type, prevent)
  }
}

/** Follows one claimed press. It goes from `asking` or `armed` to `dragging`, and leaves only by `finish`. */
export function startDrag(press: Press, target: PointerTarget, claim: NonNullable<DragClaim>): Drag {
  const { down, element } = press
  let state: 'asking' | 'armed' | 'dragging' | 'over' = 'asking'
  let handlers: DragHandlers
  let released = false
  const movesBeforeStart: PointerEvent[] = []
  const cleanUps = [takeOverPage(element.ownerDocument, cancel)]
  capturePointer(press)

  /** The one way out. */
  function finish(release?: PointerEvent): void {
    const hadStarted = state === 'dragging'
    state = 'over'
    for (const cleanUp of cleanUps.splice(0)) cleanUp()
    if (hadStarted) guard(() => (release ? handlers.onEnd(release) : handlers.onCancel()))
  }

  function cancel(): void {
    finish()
  }

  /** Whether the press has gone to a gizmo, a mesh that captured the pointer, a long press or another tool. */
  function isTaken(): boolean {
    if (press.target !== target || target.layer?.getState().internal.capturedMap.has(down.pointerId))
      return true
    if (state === 'dragging') return false
    return (press.spent && !press.dragged) || (handlers.yields === true && firmlyClaimed.has(down))
  }

  function start(): void {
    state = 'dragging'
    press.spent = true
    guard(() => handlers.onStart?.(down))
    for (const move of movesBeforeStart) if (state === 'dragging') guard(() => handlers.onMove(move))
  }

  /** Takes the state as far as the press has come. */
  function advance(): void {
    if (isTaken()) return cancel()
    if (state === 'armed' && (press.dragged || handlers.atPress)) start()
    if (released) finish(press.last)
  }

  function accept(claimed: DragHandlers | undefined): void {
    if (state === 'over' || !claimed) {
      press.muted = false
      return cancel()
    }
    state = 'armed'
    handlers = claimed
    if (!handlers.yields) firmlyClaimed.add(down)
    cleanUps.push(holdControls(target.layer))
    // Controls that saw a press go down would take it up again after Escape, so such a press stays muted then.
    if (press.muted) cleanUps.push(() => (press.muted = press.spent))
    press.muted = false
    advance()
  }

  if (claim instanceof Promise) {
    press.muted = true
    claim.then(accept, (error: unknown) => {
      logFailure(error)
      accept(undefined)
    })
  } else {
    accept(claim)
  }

  return {
    cancel,
    step(step) {
      if (step === 'cancel' || state === 'over') return cancel()
      released = step === 'release'
      const move = released ? undefined : press.last
      if (move && state !== 'dragging') movesBeforeStart.push(move)
      else if (move && !isTaken()) guard(() => handlers.onMove(move))
      if (state === 'armed' || state === 'dragging') advance()
    },
  }
}
