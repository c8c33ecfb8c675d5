// Turns a sample into a whole hit.
import { Matrix3, Matrix4, type Ray, Triangle, Vector2, Vector3, Vector4, type Mesh } from 'three'
import { blendCorners } from '../raycast/interpolateAttribute.ts'
import { morphWeights, readPosed } from '../spatial/pose.ts'
import { memberMatrix } from '../spatial/threeInternals.ts'
import type { PickHit } from '../units/hit.ts'
import { isStock } from './stock.ts'
import { unitOf } from './draw.ts'
import { findFace } from './face.ts'
import { isBatched, isFatLine, isInstanced, isLine, isPoints, isSprite } from './kinds.ts'
import type { Sample } from './order.ts'
import type { View } from './View.ts'

/** The cosine of the angle within which the CPU's triangle counts as the one the GPU drew. */
const SAME_PLANE = 0.9998

function placementOf({ draw: { object, matrixWorld } }: Sample, { instanceId, batchId }: PickHit): Matrix4 {
  const matrix = new Matrix4()
  if (isBatched(object)) memberMatrix(object, batchId ?? 0, matrix)
  else if (isInstanced(object) && object.instanceMatrix.array) object.getMatrixAt(instanceId ?? 0, matrix)
  return matrix.premultiply(matrixWorld)
}

function addFace(hit: PickHit, sample: Sample, ray: Ray): void {
  const { draw, rest } = sample
  const mesh = draw.object as Mesh
  const found = rest && mesh.geometry === draw.geometry && findFace(sample, rest)
  if (!found) return
  const [a, b, c] = found.corners
  const weights = morphWeights(mesh, hit.instanceId)
  const value = new Vector4()
  const triangle = new Triangle(
    ...found.corners.map((at) => new Vector3().copy(readPosed(mesh, 'position', at, weights, value))),
  )
  const face = {
    a,
    b,
    c,
    normal: triangle.getNormal(new Vector3()),
    materialIndex: draw.groups?.[0].materialIndex ?? 0,
  }
  const placement = placementOf(sample, hit)
  const localRay = ray.clone().applyMatrix4(placement.clone().invert())
  const normalMatrix = new Matrix3().getNormalMatrix(placement)
  const faceNormal = face.normal.clone().applyNormalMatrix(normalMatrix)

  // The GPU snaps corners to a grid and works in float32. Where no shader moved the triangle, doubles do better.
  let { barycoord } = found
  const along = face.normal.dot(triangle.a.clone().sub(localRay.origin)) / face.normal.dot(localRay.direction)
  const exact = localRay.at(along, new Vector3())
  const shares = triangle.getBarycoord(exact, new Vector3())
  exact.applyMatrix4(placement)
  const isInPlace =
    shares &&
    barycoord &&
    shares.distanceTo(barycoord) < 0.25 &&
    exact.distanceTo(hit.point) <= 4 * sample.slack
  if (isInPlace && isStock(draw.material) && !isSprite(draw.object)) {
    hit.point.copy(exact)
    barycoord = shares
  }

  const blend = (name: string): Vector4 | undefined =>
    barycoord && mesh.geometry.attributes[name]?.array
      ? blendCorners(mesh, name, face, barycoord, weights, value)
      : undefined
  if (blend('uv')) hit.uv = new Vector2().copy(value)
  if (isSprite(draw.object)) return
  if (blend('uv1')) hit.uv1 = new Vector2().copy(value)
  if (blend('normal')) hit.normal = facing(new Vector3().copy(value), localRay)
  Object.assign(hit, { face, faceIndex: Math.floor(found.element / 3), barycoord })
  // Where a shader turned the triangle, only the GPU's flat normal is true.
  if (isInPlace || !hit.worldNormal || Math.abs(hit.worldNormal.dot(faceNormal)) > SAME_PLANE) {
    hit.worldNormal = facing(
      hit.normal?.lengthSq() ? hit.normal.clone().applyNormalMatrix(normalMatrix) : faceNormal,
      ray,
    )
  }
}

function facing(normal: Vector3, { direction }: Ray): Vector3 {
  return normal.dot(direction) > 0 ? normal.negate() : normal
}

export function describeHit<T>(sample: Sample, view: View): PickHit<T> {
  const { draw, x, y, depth, pixelDistance, crossing, normal, rest } = sample
  const ray = view.ray(x, y)
  const point = view.viewPoint(x, y, depth).applyMatrix4(view.toWorld)
  const hit: PickHit<T> = Object.assign(crossing ?? { face: null }, unitOf<T>(sample), {
    pixelDistance,
    camera: view.camera,
    point,
    distance: 0,
  })
  // three gives a line's segment as `index`, which for a unit means a point.
  if (isLine(draw.object)) delete hit.index
  if (!crossing) {
    if (normal) hit.worldNormal = facing(normal.clone().transformDirection(view.toWorld), ray)
    if (draw.part) draw.part.describe(hit)
    else if (isFatLine(draw.geometry)) hit.faceIndex = Math.round(rest?.x ?? 0)
    else if (draw.itemized && !isPoints(draw.object) && !isLine(draw.object)) addFace(hit, sample, ray)
  }
  hit.distance = hit.point.clone().sub(ray.origin).dot(ray.direction)
  return hit
}
