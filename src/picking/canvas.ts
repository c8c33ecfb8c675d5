import type { CanvasPoint, CanvasRect } from './Picker.ts'

interface Layout {
  /** Where the picture lies in the border box, in CSS pixels before any transform or zoom. */
  content: CanvasRect
  width: number
  height: number
}

/** Undefined for a canvas that is not laid out on a page. Computed styles keep fractions; `clientWidth` does not. */
export function layoutOf(canvas: HTMLCanvasElement): Layout | undefined {
  if (!canvas.isConnected || !canvas.offsetWidth) return undefined
  const style = getComputedStyle(canvas)
  const edge = (side: 'Left' | 'Right' | 'Top' | 'Bottom'): number =>
    parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`])
  const [x, y] = [edge('Left'), edge('Top')]
  const [frameX, frameY] = [x + edge('Right'), y + edge('Bottom')]
  const framed = style.boxSizing === 'border-box' ? 1 : 0
  const width = parseFloat(style.width) - framed * frameX
  const height = parseFloat(style.height) - framed * frameY
  return { content: { x, y, width, height }, width: width + frameX, height: height + frameY }
}

export function toCanvas(canvas: HTMLCanvasElement, clientX: number, clientY: number): CanvasPoint {
  const layout = layoutOf(canvas)
  if (!layout) return { x: clientX, y: clientY }
  const shown = canvas.getBoundingClientRect()
  // Computed sizes are rounded to six digits, which must not pass for a scale.
  const unscale = (own: number, seen: number): number =>
    Math.abs(own - seen) < 0.01 || !seen ? 1 : own / seen
  return {
    x: (clientX - shown.left) * unscale(layout.width, shown.width) - layout.content.x,
    y: (clientY - shown.top) * unscale(layout.height, shown.height) - layout.content.y,
  }
}
