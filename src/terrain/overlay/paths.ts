// Plane geometry on the points, lines and rings of an overlay.

export type Box = readonly [minX: number, minY: number, maxX: number, maxY: number]

export interface Path {
  kind: 'point' | 'line' | 'ring'
  /** x and y in turn. A ring ends where it starts, and a hole winds the other way than the ring around it. */
  points: number[]
  box: Box
  /** Its feature's place in the list of features. */
  feature: number
}

export function boxOf(points: readonly number[]): Box {
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity]
  for (let i = 0; i < points.length; i += 2) {
    minX = Math.min(minX, points[i])
    maxX = Math.max(maxX, points[i])
    minY = Math.min(minY, points[i + 1])
    maxY = Math.max(maxY, points[i + 1])
  }
  return [minX, minY, maxX, maxY]
}

export const overlaps = (a: Box, b: Box): boolean =>
  a[0] <= b[2] && a[2] >= b[0] && a[1] <= b[3] && a[3] >= b[1]

export const growBox = ([minX, minY, maxX, maxY]: Box, margin: number): Box => [
  minX - margin,
  minY - margin,
  maxX + margin,
  maxY + margin,
]

export function withPoints({ kind, feature }: Pick<Path, 'kind' | 'feature'>, points: number[]): Path {
  return { kind, points, box: boxOf(points), feature }
}

/** Positive for a ring that turns from x towards y. */
export function areaOf(ring: readonly number[]): number {
  let twice = 0
  for (let i = 2; i < ring.length; i += 2)
    twice += (ring[i - 2] + ring[i] - 2 * ring[0]) * (ring[i + 1] - ring[i - 1])
  return twice / 2
}

/** How often a ring goes round a point, with the sign of its area. Its twin is in render/webgl/glsl/overlays.ts. */
export function windingOf(ring: readonly number[], x: number, y: number): number {
  let winding = 0
  for (let i = 2; i < ring.length; i += 2) {
    const [ax, ay, bx, by] = [ring[i - 2] - x, ring[i - 1] - y, ring[i] - x, ring[i + 1] - y]
    const rise = Number(by > 0) - Number(ay > 0)
    if (rise * (ax * by - ay * bx) > 0) winding += rise
  }
  return winding
}

/** The squared distance from the origin to the segment from a to b. */
export function squaredDistanceTo(ax: number, ay: number, bx: number, by: number): number {
  const dx = bx - ax
  const dy = by - ay
  const share = Math.min(Math.max(-(ax * dx + ay * dy) / (dx * dx + dy * dy) || 0, 0), 1)
  return (ax + share * dx) ** 2 + (ay + share * dy) ** 2
}

/** Cuts off what lies beyond one side of a box. A line falls into pieces, and a ring is closed along that side. */
function cut(path: Path, box: Box, side: number): Path[] {
  const axis = side % 2
  const edge = box[side]
  const inwards = side < 2 ? 1 : -1
  if (inwards * (path.box[side] - edge) >= 0) return [path]
  const { points, kind } = path
  const pieces: number[][] = []
  let piece: number[] = []
  let wasInside = false
  for (let i = 0; i < points.length; i += 2) {
    const isInside = inwards * (points[i + axis] - edge) >= 0
    if (i > 0 && isInside !== wasInside) {
      const share = (edge - points[i - 2 + axis]) / (points[i + axis] - points[i - 2 + axis])
      const along = points[i - 1 - axis] + share * (points[i + 1 - axis] - points[i - 1 - axis])
      piece.push(axis === 0 ? edge : along, axis === 0 ? along : edge)
      if (wasInside && kind === 'line') {
        pieces.push(piece)
        piece = []
      }
    }
    if (isInside) piece.push(points[i], points[i + 1])
    wasInside = isInside
  }
  if (piece.length > 0) pieces.push(piece)
  if (piece.length > 0 && kind === 'ring' && !wasInside) piece.push(piece[0], piece[1])
  return pieces.map((kept) => withPoints(path, kept))
}

/** The parts of paths that lie in a box. */
export function clip(paths: readonly Path[], box: Box): Path[] {
  let kept = paths.filter((path) => overlaps(path.box, box))
  for (let side = 0; side < 4; side++) kept = kept.flatMap((path) => cut(path, box, side))
  return kept
}

/** Keeps the ends of a line, and enough points between to stay within `tolerance` of it (Douglas and Peucker). */
export function simplify(points: readonly number[], tolerance: number): number[] {
  const kept = [points[0], points[1]]
  const ends = [points.length - 2]
  for (let start = 0; ends.length > 0;) {
    const end = ends[ends.length - 1]
    let farthest = -1
    let largest = tolerance ** 2
    for (let i = start + 2; i < end; i += 2) {
      const x = points[i]
      const y = points[i + 1]
      const squared = squaredDistanceTo(
        points[start] - x,
        points[start + 1] - y,
        points[end] - x,
        points[end + 1] - y,
      )
      if (squared <= largest) continue
      largest = squared
      farthest = i
    }
    if (farthest >= 0) {
      ends.push(farthest)
    } else {
      kept.push(points[end], points[end + 1])
      start = end
      ends.pop()
    }
  }
  return kept
}
