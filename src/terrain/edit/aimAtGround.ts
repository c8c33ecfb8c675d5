import { Box3, Vector3, type Ray } from 'three'
import { xOf, zOf, type Heightfield } from '../ground/Heightfield.ts'
import { altitudeOf, spotUnder } from '../ground/triangle.ts'

/** Halvings of the step in which the ray meets the ground. */
const REFINEMENTS = 20

/** The altitude at (x, z), or at the nearest edge. Over a hole it is that of the ground around. */
export const lidAt = (field: Heightfield, x: number, z: number): number =>
  altitudeOf(field, spotUnder(field, x, z))

/** Where a local ray first goes under the ground. Unlike a raycast it also meets holes, so that they can be mended. */
export function aimAtGround(field: Heightfield, ray: Ray): Vector3 | null {
  const step = Math.min(field.cellX, field.cellZ) / 2
  const least = new Vector3(xOf(field, 0), field.min - step, zOf(field, 0))
  const bounds = new Box3(least, new Vector3(-least.x, field.max + step, -least.z))
  const point = new Vector3()
  if (bounds.containsPoint(ray.origin)) point.copy(ray.origin)
  else if (!ray.intersectBox(bounds, point)) return null

  const start = point.distanceTo(ray.origin)
  const isUnder = (distance: number): boolean => ray.at(distance, point).y <= lidAt(field, point.x, point.z)
  if (isUnder(start)) return null
  // A steep ray crosses few cells, so its steps may be long.
  const stride = Math.min(step / Math.hypot(ray.direction.x, ray.direction.z), bounds.max.y - least.y)
  const nearby = bounds.clone().expandByScalar(step)
  let above = start
  while (!isUnder(above + stride)) {
    if (!nearby.containsPoint(point)) return null
    above += stride
  }
  for (let halving = 1; halving <= REFINEMENTS; halving++) {
    if (!isUnder(above + stride / 2 ** halving)) above += stride / 2 ** halving
  }
  return bounds.containsPoint(ray.at(above, point)) ? point : null
}
