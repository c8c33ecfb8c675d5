import type { ClientPoint } from '../scope/PointerTarget.ts'

/** Where a box starts along one axis: on the preferred side of `at` if it fits there, and always on screen. */
function startOf(at: number, gap: number, size: number, room: number, prefersAfter: boolean): number {
  const [after, before] = [at + gap, at - gap - size]
  const goesAfter = prefersAfter ? after + size <= room : before < 0
  return Math.max(0, Math.min(goesAfter ? after : before, room - size))
}

/** Puts a fixed overlay `gap` CSS pixels to the right of a point and below it, or `above` it. */
export function placeBeside(overlay: HTMLElement, at: ClientPoint, gap: number, above = false): void {
  const { clientWidth, clientHeight } = overlay.ownerDocument.documentElement
  const { offsetWidth, offsetHeight } = overlay
  overlay.style.left = `${startOf(at.clientX, gap, offsetWidth, clientWidth, true)}px`
  overlay.style.top = `${startOf(at.clientY, gap, offsetHeight, clientHeight, !above)}px`
}
