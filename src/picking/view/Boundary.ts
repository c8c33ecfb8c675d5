import type { Vector2Like } from 'three'
import type { Mask } from './Mask.ts'

/** Positive where `point` lies to the left of the line from `a` to `b`. */
function sideOf(a: Vector2Like, b: Vector2Like, point: Vector2Like): number {
  return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x)
}

/** A region's polygon in drawing-buffer coordinates. Unlike its mask it is exact, and goes on beyond the canvas. */
export class Boundary {
  private readonly corners: readonly Vector2Like[]
  private readonly mask: Mask

  constructor(corners: readonly Vector2Like[], mask: Mask) {
    this.corners = corners
    this.mask = mask
  }

  /** Whether the rectangle around the points lies well inside. It is quick, and errs towards false. */
  holdsAround(points: readonly Vector2Like[]): boolean {
    const { rows, window } = this.mask
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity]
    for (const { x, y } of points) {
      left = Math.min(left, x - 1)
      right = Math.max(right, x + 1)
      bottom = Math.min(bottom, y - 1)
      top = Math.max(top, y + 1)
    }
    if (!(bottom >= window.y && top < window.y + window.height)) return false
    for (let row = Math.floor(bottom); row <= top; row++) {
      const runs = rows[row - window.y]
      if (!runs.some((start, at) => at % 2 === 0 && start <= left && right <= runs[at + 1])) return false
    }
    return true
  }

  /** Whether a point, a segment or a triangle lies inside: its first corner does, and no side crosses the boundary. */
  holds(points: readonly Vector2Like[]): boolean {
    if (this.holdsAround(points)) return true
    const { corners } = this
    const [first] = points
    let isInside = false
    for (let at = 0; at < corners.length; at++) {
      const [a, b] = [corners[at], corners[(at + 1) % corners.length]]
      if (a.y > first.y !== b.y > first.y && sideOf(a, b, first) > 0 === b.y > a.y) isInside = !isInside
      const crosses = points.some((from, corner) => {
        const to = points[(corner + 1) % points.length]
        return sideOf(a, b, from) * sideOf(a, b, to) < 0 && sideOf(from, to, a) * sideOf(from, to, b) <= 0
      })
      if (crosses) return false
    }
    return isInside && points.every(({ x }) => Number.isFinite(x))
  }
}
