/** Whole drawing-buffer pixels from the bottom left corner. */
export interface PixelRect {
  x: number
  y: number
  width: number
  height: number
}

export function intersect(a: PixelRect, b: PixelRect): PixelRect {
  const x = Math.max(a.x, b.x)
  const y = Math.max(a.y, b.y)
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x)
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) }
}

/** The least rectangle around it whose sides lie on even coordinates. */
export function toWholeQuads({ x, y, width, height }: PixelRect): PixelRect {
  const [left, bottom] = [2 * Math.floor(x / 2), 2 * Math.floor(y / 2)]
  const [right, top] = [2 * Math.ceil((x + width) / 2), 2 * Math.ceil((y + height) / 2)]
  return { x: left, y: bottom, width: right - left, height: top - bottom }
}

/** Cut across its longer side. */
export function halves({ x, y, width, height }: PixelRect): PixelRect[] {
  const [left, low] = [width >> 1, height >> 1]
  if (width > height) {
    return [
      { x, y, width: left, height },
      { x: x + left, y, width: width - left, height },
    ]
  }
  return [
    { x, y, width, height: low },
    { x, y: y + low, width, height: height - low },
  ]
}
