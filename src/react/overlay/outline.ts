import type { PointerTarget } from '../scope/PointerTarget.ts'
import { showOverlay } from './showOverlay.ts'

export interface Outline {
  /** Corners in the page's client coordinates. */
  draw(corners: number[][]): void
  remove(): void
}

const SVG = 'http://www.w3.org/2000/svg'
const FILL_WINDOW =
  'position:fixed;inset:0;width:100%;height:100%;margin:0;padding:0;border:0;background:none;' +
  'overflow:hidden;pointer-events:none;z-index:2147483647'

/** The dashed border of a region that is being dragged. */
export function openOutline({ canvas, document = globalThis.document }: PointerTarget): Outline {
  const frame = document.createElement('div')
  const svg = frame.appendChild(document.createElementNS(SVG, 'svg'))
  const polygon = svg.appendChild(document.createElementNS(SVG, 'polygon'))
  frame.className = 'pick-region'
  frame.ariaHidden = 'true'
  frame.style.cssText = svg.style.cssText = FILL_WINDOW
  polygon.style.cssText =
    'fill:var(--pick-region-color,#3b9eff);fill-opacity:.15;fill-rule:evenodd;' +
    'stroke:var(--pick-region-color,#3b9eff);stroke-width:1.5;stroke-dasharray:5 3'
  showOverlay(frame, canvas)

  return {
    draw: (corners) => polygon.setAttribute('points', corners.join(' ')),
    remove: () => frame.remove(),
  }
}
