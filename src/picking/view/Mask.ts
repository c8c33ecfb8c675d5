import { intersect, toWholeQuads, type PixelRect } from './PixelRect.ts'

/** The pixels whose centres lie within a polygon, by the even-odd rule. */
export class Mask {
  readonly window: PixelRect
  /** For each row of the window: the first pixel of a run and the one after its last, for each run. */
  readonly rows: number[][] = []

  /** Corners are in drawing-buffer coordinates. */
  constructor(corners: readonly { x: number; y: number }[], bounds: PixelRect) {
    const pixel = (at: number): number => Math.ceil(at - 0.5)
    const span = (axis: 'x' | 'y'): number[] => [
      pixel(corners.reduce((least, corner) => Math.min(least, corner[axis]), Infinity)),
      pixel(corners.reduce((most, corner) => Math.max(most, corner[axis]), -Infinity)),
    ]
    const [[left, right], [bottom, top]] = [span('x'), span('y')]
    // On whole quads of two by two pixels, shaders get the same derivatives as in the picture.
    this.window = intersect(
      toWholeQuads({ x: left, y: bottom, width: right - left, height: top - bottom }),
      bounds,
    )
    const { x, y, width, height } = this.window
    for (let row = 0; row < height; row++) this.rows.push([])
    corners.forEach((a, at) => {
      const b = corners[(at + 1) % corners.length]
      const end = Math.min(pixel(Math.max(a.y, b.y)), y + height)
      for (let row = Math.max(pixel(Math.min(a.y, b.y)), y); row < end; row++) {
        const crossing = pixel(a.x + ((row + 0.5 - a.y) / (b.y - a.y)) * (b.x - a.x))
        this.rows[row - y].push(Math.min(Math.max(crossing, x), x + width))
      }
    })
    for (const row of this.rows) row.sort((a, b) => a - b)
  }

  /** Whether the centre of one of its pixels lies within `half` of a point, along both axes. */
  meetsSquare(x: number, y: number, half: number): boolean {
    const { rows, window } = this
    const left = Math.ceil(x - half - 0.5)
    const right = Math.floor(x + half - 0.5) + 1
    const top = Math.min(Math.floor(y + half - 0.5) - window.y, window.height - 1)
    for (let row = Math.max(Math.ceil(y - half - 0.5) - window.y, 0); row <= top; row++) {
      const runs = rows[row]
      for (let at = 0; at < runs.length; at += 2) {
        if (Math.max(runs[at], left) < Math.min(runs[at + 1], right)) return true
      }
    }
    return false
  }

  has(x: number, y: number): boolean {
    return this.meetsSquare(x + 0.5, y + 0.5, 0)
  }

  forEach(visit: (x: number, y: number) => void): void {
    this.rows.forEach((runs, row) => {
      for (let at = 0; at < runs.length; at += 2) {
        for (let x = runs[at]; x < runs[at + 1]; x++) visit(x, this.window.y + row)
      }
    })
  }

  /** From an id for each pixel of the window, bottom row first. It leaves out 0, and neighbours that repeat. */
  idsWithin(pixels: Uint32Array): number[] {
    const { window } = this
    const ids: number[] = []
    let last = 0
    this.forEach((x, y) => {
      const id = pixels[(y - window.y) * window.width + x - window.x]
      if (id !== 0 && id !== last) ids.push((last = id))
    })
    return ids
  }
}
