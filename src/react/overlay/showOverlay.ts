import type { Surface } from '../scope/Surface.ts'

/** Where to put an overlay so that it shows, and takes input, above a canvas in a dialog or in full screen. */
function overlayHost({ layer, document = globalThis.document }: Surface): Element {
  const canvas = layer?.getState().gl.domElement
  const host = canvas?.closest('dialog, :fullscreen')
  return host && host !== canvas ? host : document.body
}

/** The top layer is clear of every ancestor's transform, clipping and stacking. */
export function showOverlay(element: HTMLElement, surface: Surface): void {
  overlayHost(surface).append(element)
  element.popover = 'manual'
  // Safari has it from 17 on.
  element.showPopover?.()
}
