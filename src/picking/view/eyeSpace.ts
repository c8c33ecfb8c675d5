import { Matrix4, Vector3, Vector4, type Camera } from 'three'

/** A space in which the eye looks down -z, so that depth is distance along the line of sight. */
interface EyeSpace {
  /** From the world. */
  toView: Matrix4
  /** On to clip space. */
  projection: Matrix4
}

/** Whether the projection takes what it is given to be seen from the origin, along -z. */
function looksDownZ({ projectionMatrix: { elements: m }, reversedDepth }: Camera): boolean {
  if (m[3] !== 0 || m[7] !== 0) return false
  if (m[11] !== 0) return m[11] < 0 && m[12] === 0 && m[13] === 0 && m[15] === 0
  return m[2] === 0 && m[6] === 0 && (reversedDepth ? m[10] > 0 : m[10] < 0)
}

/**
 * The camera's own view space or, where its projection holds the view too, one that is worked out from that. Map
 * libraries hand three such a camera: it rests at the origin, whatever the map shows.
 */
export function eyeSpaceOf(camera: Camera): EyeSpace {
  const { matrixWorldInverse, projectionMatrix } = camera
  if (looksDownZ(camera)) return { toView: matrixWorldInverse, projection: projectionMatrix }

  const viewProjection = projectionMatrix.clone().multiply(matrixWorldInverse)
  const m = viewProjection.elements
  const row = (at: number): Vector3 => new Vector3(m[at], m[at + 4], m[at + 8])
  const isPerspective = row(3).lengthSq() > 0
  const forward = (isPerspective ? row(3) : row(0).cross(row(1))).normalize()
  if (!isPerspective && forward.dot(row(2)) < 0 !== camera.reversedDepth) forward.negate()
  // All rays start at the one point that has no x, y or w in clip space. Parallel ones start on the near plane.
  const origin = isPerspective ? new Vector4(0, 0, 1, 0) : new Vector4(0, 0, camera.reversedDepth ? 1 : -1, 1)
  origin.applyMatrix4(viewProjection.clone().invert())
  const right = row(0).projectOnPlane(forward).normalize()
  const toWorld = new Matrix4()
    .makeBasis(right, right.clone().cross(forward), forward.clone().negate())
    .setPosition(new Vector3().copy(origin).divideScalar(origin.w))

  const projection = viewProjection.multiply(toWorld)
  // These are zero but for rounding, and shaders tell a perspective by them.
  for (const at of isPerspective ? [3, 7, 12, 13, 15] : [3, 7, 11]) projection.elements[at] = 0
  return { toView: toWorld.invert(), projection }
}
