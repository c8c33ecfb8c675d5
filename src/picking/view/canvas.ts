// Where a canvas and its picture lie on the page.
import type { CanvasPoint, CanvasRect } from '../Picker.ts'

/** In CSS pixels, before any transform or zoom. */
interface Layout {
  /** The border box. */
  width: number
  height: number
  /** Where the content box lies in it. */
  content: CanvasRect
}

/** Undefined for a canvas that is not laid out on a page. Computed styles keep fractions; `clientWidth` does not. */
function layoutOf(canvas: HTMLCanvasElement): Layout | undefined {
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

/** A computed length, such as `50%`, `8px` or `calc(100% - 8px)`, where 100% is `whole`. */
function lengthOf(text: string, whole: number): number {
  const terms = text.replaceAll('- ', '-').matchAll(/(-?[\d.]+)(%|px)/g)
  return [...terms].reduce((sum, [, value, unit]) => sum + +value * (unit === '%' ? whole / 100 : 1), 0)
}

/** Where the drawing buffer shows, from the corner of the content box: all of it, unless `object-fit` is set. */
export function pictureRectOf(canvas: HTMLCanvasElement): CanvasRect | undefined {
  const content = layoutOf(canvas)?.content
  if (!content) return undefined
  const { objectFit, objectPosition } = getComputedStyle(canvas)
  const fits = [content.width / canvas.width, content.height / canvas.height]
  const scales: Record<string, number> = {
    contain: Math.min(...fits),
    cover: Math.max(...fits),
    none: 1,
    'scale-down': Math.min(1, ...fits),
  }
  const scale = scales[objectFit]
  if (scale === undefined) return { ...content, x: 0, y: 0 }
  const [width, height] = [canvas.width * scale, canvas.height * scale]
  const [left = '50%', top = '50%'] = objectPosition.match(/calc\([^)]*\)|\S+/g) ?? []
  return {
    x: lengthOf(left, content.width - width),
    y: lengthOf(top, content.height - height),
    width,
    height,
  }
}

/** The `rotate` and `scale` properties, and then `transform`, as one list of transform functions. */
function transformsOf({ rotate, scale, transform }: CSSStyleDeclaration): string {
  const functions = []
  if (rotate && rotate !== 'none') {
    const [first, ...rest] = rotate.split(' ')
    if (rest.length === 1) functions.push(`rotate${first}(${rest[0]})`)
    else functions.push(`${rest.length === 0 ? 'rotate' : 'rotate3d'}(${[first, ...rest].join()})`)
  }
  if (scale && scale !== 'none') functions.push(`scale(${scale.split(' ').slice(0, 2).join()})`)
  if (transform && transform !== 'none') functions.push(transform)
  return functions.join(' ')
}

function layoutParentOf(element: Element): Element | undefined {
  return element.assignedSlot ?? element.parentElement ?? (element.getRootNode() as ShadowRoot).host
}

/** How the element and those around it turn, mirror and stretch it in the plane of the page. */
function turnOf(element: Element): DOMMatrix {
  const turn = new DOMMatrix()
  for (let node: Element | undefined = element; node; node = layoutParentOf(node)) {
    const transforms = transformsOf(getComputedStyle(node))
    if (!transforms) continue
    const { a, b, c, d } = new DOMMatrix(transforms)
    turn.preMultiplySelf({ a, b, c, d })
  }
  return turn
}

export function toCanvas(canvas: HTMLCanvasElement, clientX: number, clientY: number): CanvasPoint {
  const layout = layoutOf(canvas)
  if (!layout) return { x: clientX, y: clientY }
  const { width, height, content } = layout
  const { a, b, c, d } = turnOf(canvas)
  const shown = canvas.getBoundingClientRect()
  // What the transforms do not account for is zoom. Computed sizes are rounded, which must not pass for that.
  const unzoom = (expected: number, seen: number): number =>
    Math.abs(expected - seen) < 0.01 || !seen ? 1 : expected / seen
  const across = (clientX - shown.left) * unzoom(Math.abs(a) * width + Math.abs(c) * height, shown.width)
  const down = (clientY - shown.top) * unzoom(Math.abs(b) * width + Math.abs(d) * height, shown.height)
  // From where the canvas's own top left corner has gone within the rectangle that bounds it.
  const x = across + Math.min(0, a * width) + Math.min(0, c * height)
  const y = down + Math.min(0, b * width) + Math.min(0, d * height)
  const determinant = a * d - b * c || 1
  return { x: (d * x - c * y) / determinant - content.x, y: (a * y - b * x) / determinant - content.y }
}
