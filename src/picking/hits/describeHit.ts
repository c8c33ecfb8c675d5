// Turns a sample into a whole hit.
import {
  Matrix3,
  Matrix4,
  Triangle,
  Vector2,
  Vector3,
  Vector4,
  type LineSegments,
  type Mesh,
  type Ray,
} from 'three'
import { blendCorners } from '../../raycast/interpolateAttribute.ts'
import { isLine, isPoints, isSprite } from '../../scene/drawn.ts'
import { morphWeights, readPosed } from '../../spatial/pose.ts'
import type { PickHit } from '../../units/hit.ts'
import { partOf } from '../../units/part.ts'
import type { Unit } from '../../units/unit.ts'
import type { RendererFacts } from '../candidates/RendererFacts.ts'
import { itemOf } from '../samples/Piece.ts'
import type { FoundPrimitive, Sample } from '../samples/Sample.ts'
import type { View } from '../view/View.ts'
import { findPrimitive } from './findPrimitive.ts'

/** The cosine of the angle within which the CPU's triangle counts as the one the GPU drew. */
const SAME_PLANE = 0.9998

function facing(normal: Vector3, { direction }: Ray): Vector3 {
  return normal.dot(direction) > 0 ? normal.negate() : normal
}

/** Where a hit is, and which way the surface faces there, as the back end saw it. */
type Spot = Pick<PickHit, 'point' | 'worldNormal'>

/** The fields of a hit on a triangle. `isUnmoved` says that no shader puts it elsewhere than the geometry does. */
function describeTriangle(
  sample: Sample,
  { element, corners, barycoord: seenAt }: FoundPrimitive,
  seen: Spot,
  ray: Ray,
  isUnmoved: boolean,
): Partial<PickHit> {
  if (!corners) return {}
  const { draw } = sample
  const mesh = draw.object as Mesh
  const [a, b, c] = corners
  const item = itemOf(sample)
  const weights = morphWeights(mesh, item)
  const value = new Vector4()
  const triangle = new Triangle(
    ...corners.map((at) => new Vector3().copy(readPosed(mesh, 'position', at, weights, value))),
  )
  const materialIndex = draw.groups?.[0].materialIndex ?? 0
  const face = { a, b, c, normal: triangle.getNormal(new Vector3()), materialIndex }
  const placement = draw.kind.placementOf(mesh, item, new Matrix4()).premultiply(draw.matrixWorld)
  const localRay = ray.clone().applyMatrix4(placement.clone().invert())

  // A GPU snaps corners to a grid and works in float32. Where no shader moved the triangle, doubles do better.
  const along = face.normal.dot(triangle.a.clone().sub(localRay.origin)) / face.normal.dot(localRay.direction)
  const exact = localRay.at(along, new Vector3())
  const shares = triangle.getBarycoord(exact, new Vector3())
  exact.applyMatrix4(placement)
  const isNear = !!shares && !!seenAt && shares.distanceTo(seenAt) < 0.25
  const isInPlace = isNear && exact.distanceTo(seen.point) <= 4 * sample.slack
  const isExact = isInPlace && isUnmoved && !isSprite(draw.object)
  const barycoord = isExact ? shares : seenAt
  const fields: Partial<PickHit> = isExact ? { point: exact } : {}

  const blend = (name: string): Vector4 | undefined =>
    barycoord && mesh.geometry.attributes[name]?.array
      ? blendCorners(mesh, name, face, barycoord, weights, value)
      : undefined
  if (blend('uv')) fields.uv = new Vector2().copy(value)
  if (isSprite(draw.object)) return fields
  if (blend('uv1')) fields.uv1 = new Vector2().copy(value)
  if (blend('normal')) fields.normal = facing(new Vector3().copy(value), localRay)

  // Where a shader turned the triangle, only the flat normal that was seen is true.
  const normalMatrix = new Matrix3().getNormalMatrix(placement)
  const faceNormal = face.normal.clone().applyNormalMatrix(normalMatrix)
  if (isInPlace || !seen.worldNormal || Math.abs(seen.worldNormal.dot(faceNormal)) > SAME_PLANE) {
    const smooth = fields.normal?.lengthSq()
      ? fields.normal.clone().applyNormalMatrix(normalMatrix)
      : undefined
    fields.worldNormal = facing(smooth ?? faceNormal, ray)
  }
  return { ...fields, face, faceIndex: Math.floor(element / 3), barycoord }
}

/** The fields that tell which triangle or segment was hit, and where on it. */
function describePrimitive(sample: Sample, seen: Spot, ray: Ray, facts: RendererFacts): Partial<PickHit> {
  const { object, kind, material } = sample.draw
  // The primitives of what is only drawn for another object mean nothing to the user.
  if (kind.shape === 'raycast' || isPoints(object) || (kind.standsFor?.(object) && !kind.itemsAreIds))
    return {}
  const primitive = sample.primitive ?? (sample.rest && findPrimitive(sample, sample.rest))
  if (!primitive) return {}
  if (kind.shape === 'fat line') return { faceIndex: primitive.element }
  if (!isLine(object)) return describeTriangle(sample, primitive, seen, ray, facts.keepsVertices(material))
  return { faceIndex: (object as LineSegments).isLineSegments ? primitive.element >> 1 : primitive.element }
}

export function describeHit<T>(sample: Sample, unit: Unit<T>, view: View, facts: RendererFacts): PickHit<T> {
  const { draw, x, y, depth, pixelDistance, normal } = sample
  const ray = view.ray(x, y)
  const seen: Spot = { point: view.viewPoint(x, y, depth).applyMatrix4(view.toWorld) }
  if (normal) seen.worldNormal = facing(normal.clone().transformDirection(view.toWorld), ray)
  const details = describePrimitive(sample, seen, ray, facts)
  const hit = { face: null, ...seen, ...details, ...unit, pixelDistance, camera: view.camera, distance: 0 }
  partOf(draw.object)?.describe(hit)
  hit.distance = hit.point.clone().sub(ray.origin).dot(ray.direction)
  return hit
}
