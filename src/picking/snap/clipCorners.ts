import { Vector3, type Plane } from 'three'
import { isClipped, type Clipper } from '../../scene/clipping.ts'

/** The pieces on either side of the plane. A corner within `rounding` of it belongs to both. */
function split(corners: Vector3[], plane: Plane, rounding: number): Vector3[][] {
  const heights = corners.map((corner) => plane.distanceToPoint(corner))
  const sides = heights.map((height) => (Math.abs(height) > rounding ? Math.sign(height) : 0))
  if (!sides.includes(1) || !sides.includes(-1)) return [corners]
  const [front, back]: Vector3[][] = [[], []]
  corners.forEach((corner, at) => {
    if (sides[at] >= 0) front.push(corner)
    if (sides[at] <= 0) back.push(corner)
    const next = (at + 1) % corners.length
    const closesSegment = corners.length === 2 && next === 0
    if (sides[at] * sides[next] >= 0 || closesSegment) return
    const crossing = corner.clone().lerp(corners[next], heights[at] / (heights[at] - heights[next]))
    front.push(crossing)
    back.push(crossing)
  })
  return [front, back]
}

/**
 * What clipping leaves of a point, a segment or a triangle, as convex pieces. Each is split by every plane, even
 * where both halves stay, so that the pieces of neighbouring triangles still meet corner to corner.
 */
export function clipCorners(corners: Vector3[], clippers: readonly Clipper[], rounding: number): Vector3[][] {
  let pieces = [corners]
  for (const { clippingPlanes } of clippers) {
    for (const plane of clippingPlanes ?? [])
      pieces = pieces.flatMap((piece) => split(piece, plane, rounding))
  }
  const centre = new Vector3()
  return pieces.filter((piece) => {
    centre.set(0, 0, 0)
    for (const corner of piece) centre.addScaledVector(corner, 1 / piece.length)
    return !isClipped(centre, clippers)
  })
}
