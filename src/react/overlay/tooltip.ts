import type { ClientPoint } from '../scope/PointerTarget.ts'
import { adoptStyle } from './adoptStyle.ts'
import { placeBeside } from './placeBeside.ts'
import { showOverlay } from './showOverlay.ts'

/** `:where` has no specificity, so any rule of the user's wins. */
const STYLE = `
:where(.pick-tooltip){position:fixed;inset:auto;z-index:2147483647;box-sizing:border-box;margin:0;padding:6px 10px;
width:max-content;max-width:min(360px,100vw);max-height:100vh;overflow:hidden;border:1px solid #8884;border-radius:8px;
background:#1c2029;color:#eef1f6;box-shadow:0 4px 16px #0005;font:13px/1.4 system-ui,sans-serif;pointer-events:none}`

/** CSS pixels between the pointer and the tooltip. A finger hides more, and the hand hides what is below it. */
const [GAP, FINGER_GAP] = [14, 32]

type TooltipPoint = ClientPoint & { pointerType?: string }

export interface Tooltip {
  /** Its content goes in here. */
  element: HTMLElement
  /** Shows it over the canvas `scene`, until the result is called. */
  show(scene: Element | undefined): () => void
  moveTo(point: TooltipPoint): void
}

/** A box that follows the pointer and stays on screen. Moving it renders nothing. */
export function createTooltip(document: Document): Tooltip {
  const element = document.createElement('div')
  element.setAttribute('role', 'tooltip')
  let at: TooltipPoint | undefined

  function place(): void {
    if (!at || !element.isConnected) return
    const isFinger = at.pointerType === 'touch'
    placeBeside(element, at, isFinger ? FINGER_GAP : GAP, isFinger)
  }

  return {
    element,
    moveTo(point) {
      at = point
      place()
    },
    show(scene) {
      showOverlay(element, scene)
      const removeStyle = adoptStyle(element, STYLE)
      // jsdom has no observer, and no sizes to observe.
      const observer = globalThis.ResizeObserver && new ResizeObserver(place)
      observer?.observe(element)
      place()
      return () => {
        observer?.disconnect()
        removeStyle()
        element.remove()
      }
    },
  }
}
