import { shadowRootOf } from '../input/listenToPage.ts'

/** Dialogs and full screen keep input and focus from what lies outside them, so an overlay goes inside. */
function modalAround(element: Element): Element | undefined {
  const modal = element.closest('dialog, [role=dialog], :fullscreen')
  // A canvas does not show its children, nor does a shadow host.
  if (modal && modal.localName !== 'canvas' && !modal.shadowRoot) return modal
  const host = shadowRootOf(element)?.host
  return host && modalAround(host)
}

/**
 * Shows an overlay for the canvas `scene`, in the top layer, which is clear of every ancestor's transform,
 * clipping and stacking. A test's fake picker has no canvas.
 */
export function showOverlay(overlay: HTMLElement, scene: Element | undefined): void {
  const host = (scene && modalAround(scene)) ?? overlay.ownerDocument.body
  host.append(overlay)
  overlay.popover = 'manual'
  // jsdom has no top layer.
  if (overlay.isConnected) overlay.showPopover?.()
}
