import type { PointerTarget } from '../scope/PointerTarget.ts'

/** Dialogs and full screen keep input and focus from what lies outside them, so an overlay goes inside. */
function overlayHost({ layer, document = globalThis.document }: PointerTarget): Element {
  const canvas = layer?.getState().gl.domElement
  const host = canvas?.closest('dialog, [role=dialog], :fullscreen')
  return host && host !== canvas ? host : document.body
}

/** The top layer is clear of every ancestor's transform, clipping and stacking. */
export function showOverlay(element: HTMLElement, surface: PointerTarget): void {
  overlayHost(surface).append(element)
  element.popover = 'manual'
  // Safari has it from 17 on.
  element.showPopover?.()
}
