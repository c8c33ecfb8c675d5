import { Vector3, type Camera, type Vector2 } from 'three'

/**
 * A pixel of an outline lies beside the marked surface, and has the depth of the nearest marked pixel. So that the
 * floor under a box, or the wall around a marked feature, does not cover it, it comes this many pixels nearer to
 * the camera for each pixel that it lies aside.
 */
const SLOPE = 3

const upRow = /* @__PURE__ */ new Vector3()
const depthRow = /* @__PURE__ */ new Vector3()
const distanceRow = /* @__PURE__ */ new Vector3()

/** How depth is stored: from clip-space -1..1, from clip-space 0..1, or as a logarithm. */
export type DepthEncoding = 'minus-one-to-one' | 'zero-to-one' | 'logarithmic'

/** For each pixel aside, a stored `depth` changes by `depth * x + y`. `height` is the viewport's, in pixels. */
export function outlineLift(
  camera: Camera,
  height: number,
  encoding: DepthEncoding,
  target: Vector2,
): Vector2 {
  // By rows, since a map's projection matrix holds the view too.
  const m = camera.projectionMatrix.elements
  upRow.set(m[1], m[5], m[9])
  depthRow.set(m[2], m[6], m[10])
  distanceRow.set(m[3], m[7], m[11])
  const isZeroToOne = encoding === 'zero-to-one'
  const scale = distanceRow.lengthSq()
  if (scale === 0) {
    const worldUnits = (2 * SLOPE) / (height * upRow.length())
    const towardsCamera = camera.reversedDepth ? 1 : -1
    return target.set(0, towardsCamera * worldUnits * depthRow.length() * (isZeroToOne ? 1 : 0.5))
  }
  const focalLength = upRow.cross(distanceRow).length() / scale
  const shareOfDistance = (2 * SLOPE) / (height * focalLength)
  if (encoding === 'logarithmic')
    return target.set(0, -shareOfDistance / Math.log(((camera as { far?: number }).far ?? 1) + 1))
  // Stored depth differs from its value at infinity by a multiple of 1 / distance.
  const clipAtInfinity = depthRow.dot(distanceRow) / scale
  const atInfinity = isZeroToOne ? clipAtInfinity : (clipAtInfinity + 1) / 2
  return target.set(shareOfDistance, -shareOfDistance * atInfinity)
}
