// Finds the pixels of a window that a triangle, a line or a point covers, by the rules that a GPU follows.
import { Vector3, Vector4 } from 'three'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'

/**
 * Gets a covered pixel, the point in view space that shows there, and a triangle's barycentric weights. Both
 * vectors are reused. Returning true ends the primitive.
 */
export type Cover = (x: number, y: number, position: Vector3, weights: Vector3) => boolean | void

/** The first pixel whose centre lies at or after `edge`. */
const pixelFrom = (edge: number): number => Math.ceil(edge - 0.5)

/** All corners are given in view space. */
export class Rasterizer {
  private readonly view: View
  private readonly window: PixelRect
  private readonly leastZ: number
  private readonly clip = [new Vector4(), new Vector4(), new Vector4()]
  private readonly edges = [new Vector3(), new Vector3(), new Vector3()]
  private readonly ends = [new Vector3(), new Vector3()]
  private readonly position = new Vector3()
  private readonly weights = new Vector3()

  constructor(view: View, window: PixelRect) {
    this.view = view
    this.window = window
    this.leastZ = view.leastClipZ
  }

  /**
   * `winding` is 1 to draw only what runs anticlockwise on screen, -1 for clockwise, and 0 for both. Edges are
   * tested in homogeneous coordinates, so a triangle that reaches behind the eye needs no clipping.
   */
  triangle(a: Vector3, b: Vector3, c: Vector3, winding: number, cover: Cover): void {
    const { window, edges, weights, position, leastZ } = this
    const [p, q, r] = [this.toClip(a, 0), this.toClip(b, 1), this.toClip(c, 2)]
    setEdge(edges[0], q, r)
    setEdge(edges[1], r, p)
    setEdge(edges[2], p, q)
    const area = p.x * edges[0].x + p.y * edges[0].y + p.w * edges[0].z
    if (!(Math.abs(area) > 0) || area * winding < 0) return
    if (area < 0) for (const edge of edges) edge.negate()

    const isInFront = p.w > 0 && q.w > 0 && r.w > 0
    const heights = [p.y / p.w, q.y / q.w, r.y / r.w]
    const bottom = isInFront ? Math.max(0, Math.floor(Math.min(...heights))) : 0
    const top = isInFront ? Math.min(window.height, Math.ceil(Math.max(...heights))) : window.height
    for (let row = bottom; row < top; row++) {
      const y = row + 0.5
      let [left, right] = [0, window.width]
      for (const edge of edges) {
        const crossing = -(edge.y * y + edge.z) / edge.x
        if (edge.x > 0) left = Math.max(left, Math.floor(crossing - 0.5))
        else if (edge.x < 0) right = Math.min(right, Math.ceil(crossing + 0.5))
      }
      for (let column = left; column < right; column++) {
        const x = column + 0.5
        const u = edges[0].x * x + edges[0].y * y + edges[0].z
        const v = edges[1].x * x + edges[1].y * y + edges[1].z
        const w = edges[2].x * x + edges[2].y * y + edges[2].z
        const z = (u * p.z + v * q.z + w * r.z) / Math.abs(area)
        if (!(u >= 0 && v >= 0 && w >= 0 && z >= leastZ && z <= 1)) continue
        weights.set(u, v, w).divideScalar(u + v + w)
        position.copy(a).multiplyScalar(weights.x).addScaledVector(b, weights.y).addScaledVector(c, weights.z)
        if (cover(window.x + column, window.y + row, position, weights)) return
      }
    }
  }

  /** One pixel wide: it covers one pixel in each column that it passes or, if it is steep, in each row. */
  line(a: Vector3, b: Vector3, cover: Cover): void {
    if (!this.clipSegment(a, b)) return
    const { window, clip } = this
    const isSteep = Math.abs(clip[1].y - clip[0].y) > Math.abs(clip[1].x - clip[0].x)
    const [along, across] = isSteep ? (['y', 'x'] as const) : (['x', 'y'] as const)
    const [length, breadth] = isSteep ? [window.height, window.width] : [window.width, window.height]
    const [from, to] = [clip[0][along], clip[1][along]]
    const end = Math.min(length, pixelFrom(Math.max(from, to)))
    for (let step = Math.max(0, pixelFrom(Math.min(from, to))); step < end; step++) {
      const share = (step + 0.5 - from) / (to - from)
      const side = Math.floor(clip[0][across] + share * (clip[1][across] - clip[0][across]))
      if (side < 0 || side >= breadth) continue
      const [column, row] = isSteep ? [side, step] : [step, side]
      if (cover(window.x + column, window.y + row, this.onSegment(share), this.weights)) return
    }
  }

  /** A line with round ends. `halfWidth` gives its reach in pixels at a depth. */
  fatLine(a: Vector3, b: Vector3, halfWidth: (depth: number) => number, cover: Cover): void {
    if (!this.clipSegment(a, b)) return
    const [p, q] = this.clip
    const reach = Math.max(halfWidth(-this.ends[0].z), halfWidth(-this.ends[1].z))
    const [dx, dy] = [q.x - p.x, q.y - p.y]
    const [left, bottom] = [Math.min(p.x, q.x) - reach, Math.min(p.y, q.y) - reach]
    this.fill(left, bottom, Math.abs(dx) + 2 * reach, Math.abs(dy) + 2 * reach, (column, row) => {
      const [x, y] = [column + 0.5 - p.x, row + 0.5 - p.y]
      const share = Math.min(Math.max((x * dx + y * dy) / (dx * dx + dy * dy) || 0, 0), 1)
      const position = this.onSegment(share)
      const isInside = Math.hypot(x - share * dx, y - share * dy) <= halfWidth(-position.z)
      return isInside && cover(this.window.x + column, this.window.y + row, position, this.weights)
    })
  }

  /** A square of `size` pixels. */
  point(centre: Vector3, size: number, cover: Cover): void {
    const { x, y, z, w } = this.toClip(centre, 0)
    if (!(w > 0 && z >= this.leastZ * w && z <= w)) return
    this.fill(x / w - size / 2, y / w - size / 2, size, size, (column, row) =>
      cover(this.window.x + column, this.window.y + row, centre, this.weights),
    )
  }

  private fill(
    x: number,
    y: number,
    width: number,
    height: number,
    visit: (x: number, y: number) => boolean | void,
  ): void {
    const right = Math.min(this.window.width, pixelFrom(x + width))
    const top = Math.min(this.window.height, pixelFrom(y + height))
    for (let row = Math.max(0, pixelFrom(y)); row < top; row++) {
      for (let column = Math.max(0, pixelFrom(x)); column < right; column++) if (visit(column, row)) return
    }
  }

  /** In clip space, but with x ÷ w and y ÷ w in pixels from the window's corner. */
  private toClip({ x, y, z }: Vector3, corner: number): Vector4 {
    const { viewport, projection } = this.view
    const clip = this.clip[corner].set(x, y, z, 1).applyMatrix4(projection)
    clip.x = ((clip.x + clip.w) / 2) * viewport.width + (viewport.x - this.window.x) * clip.w
    clip.y = ((clip.y + clip.w) / 2) * viewport.height + (viewport.y - this.window.y) * clip.w
    return clip
  }

  /** Cuts a segment to the near and far planes. Its ends are then in `ends`, and their pixels in `clip`. */
  private clipSegment(a: Vector3, b: Vector3): boolean {
    const [p, q] = [this.toClip(a, 0), this.toClip(b, 1)]
    let [first, last] = [0, 1]
    const cut = (atStart: number, atEnd: number): void => {
      if (atStart < 0) first = Math.max(first, atEnd < 0 ? Infinity : atStart / (atStart - atEnd))
      else if (atEnd < 0) last = Math.min(last, atStart / (atStart - atEnd))
    }
    cut(p.z - this.leastZ * p.w, q.z - this.leastZ * q.w)
    cut(p.w - p.z, q.w - q.z)
    if (!(first < last)) return false
    ;[first, last].forEach((share, end) => {
      const clip = this.toClip(this.ends[end].lerpVectors(a, b, share), end)
      clip.set(clip.x / clip.w, clip.y / clip.w, clip.z, clip.w)
    })
    return true
  }

  /** The point of the clipped segment that shows at a share of its length on screen. */
  private onSegment(share: number): Vector3 {
    const [p, q] = this.clip
    const inSpace = (share * p.w) / (share * p.w + (1 - share) * q.w)
    return this.position.lerpVectors(this.ends[0], this.ends[1], inSpace)
  }
}

/** The line through two corners. Neighbouring triangles get exactly opposite values, so no pixel falls between them. */
function setEdge(edge: Vector3, a: Vector4, b: Vector4): void {
  edge.set(a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x)
}
