import {
  Line3,
  Vector2,
  Vector3,
  Vector4,
  type BufferAttribute,
  type Color,
  type Face,
  type Intersection,
  type Line,
  type LineSegments,
} from 'three'
import { instancesPerValue } from '../scene/attributes.ts'
import { isLine, isPoints } from '../scene/drawn.ts'
import { UnitNamer } from '../scene/UnitNamer.ts'
import { morphWeights, readPosed, readValue, type Drawable } from '../spatial/pose.ts'
import { drawnRange } from '../spatial/Primitives.ts'
import { PickError, show } from '../units/PickError.ts'

const corner = /* @__PURE__ */ new Vector4()
const segment = /* @__PURE__ */ new Line3()

/** The weighted sum of an attribute's posed values at three vertices. */
export function blendCorners(
  object: Drawable,
  name: string,
  { a, b, c }: Pick<Face, 'a' | 'b' | 'c'>,
  shares: Vector3,
  weights: ArrayLike<number> | undefined,
  target: Vector4,
): Vector4 {
  const attribute = object.geometry.attributes[name] as BufferAttribute
  const { array, itemSize, isBufferAttribute } = attribute
  // The usual case, for every hit's `uv` and `normal`.
  if (!weights && isBufferAttribute && array instanceof Float32Array && !('skeleton' in object)) {
    const blend = (part: number): number =>
      part < itemSize
        ? array[a * itemSize + part] * shares.x +
          array[b * itemSize + part] * shares.y +
          array[c * itemSize + part] * shares.z
        : 0
    return target.set(blend(0), blend(1), blend(2), blend(3))
  }
  return readPosed(object, name, a, weights, target)
    .multiplyScalar(shares.x)
    .addScaledVector(readPosed(object, name, b, weights, corner), shares.y)
    .addScaledVector(readPosed(object, name, c, weights, corner), shares.z)
}

function alongSegment(line: Line, name: string, element: number, point: Vector3): Vector4 {
  const { geometry, matrixWorld, morphTargetInfluences: weights } = line
  const [start, end] = drawnRange(geometry)
  // The last segment of a loop ends at its first vertex.
  const [a, b] = [element, element + 1 < end ? element + 1 : start].map(
    (at) => geometry.index?.getX(at) ?? at,
  )
  segment.start.copy(readPosed(line, 'position', a, weights, corner))
  segment.end.copy(readPosed(line, 'position', b, weights, corner))
  const share = segment.applyMatrix4(matrixWorld).closestPointToPointParameter(point, true) || 0
  return blendCorners(line, name, { a, b, c: b }, new Vector3(1 - share, share, 0), weights, new Vector4())
}

function valueAt(hit: Intersection, object: Drawable, name: string): Vector4 | undefined {
  const { face, faceIndex, barycoord, index, instanceId = 0 } = hit
  const attribute = object.geometry.attributes[name]
  const item = new UnitNamer(object).itemWithId(instanceId) ?? instanceId
  const shared = instancesPerValue(attribute)
  if (shared) return readValue(attribute, Math.floor(item / shared), new Vector4())
  const weights = morphWeights(object, item)
  if (face && barycoord) return blendCorners(object, name, face, barycoord, weights, new Vector4())
  if (isPoints(object))
    return index === undefined ? undefined : readPosed(object, name, index, weights, new Vector4())
  if (!isLine(object)) return undefined
  // A ray gives a segment by its first element, and a pick by its number.
  const step = (object as LineSegments).isLineSegments ? 2 : 1
  const element = index ?? (typeof faceIndex === 'number' ? faceIndex * step : undefined)
  return element === undefined ? undefined : alongSegment(object, name, element, hit.point)
}

/**
 * The value of a vertex attribute at a hit, from a pick, a ray query or three's Raycaster: blended across a
 * triangle or along a segment, or that of the point or instance. Morphs and skinning count as they stand now.
 *
 * Gives a number for an attribute of one component, else a vector of its size, or fills in `target`.
 * Null where the object has no such attribute, or the hit names no vertices.
 */
export function interpolateAttribute(
  hit: Intersection,
  name: string,
): number | Vector2 | Vector3 | Vector4 | null
export function interpolateAttribute<Target extends Vector2 | Vector3 | Vector4 | Color>(
  hit: Intersection,
  name: string,
  target: Target,
): Target | null
export function interpolateAttribute(
  hit: Intersection,
  name: string,
  target?: Vector2 | Vector3 | Vector4 | Color,
): number | Vector2 | Vector3 | Vector4 | Color | null {
  const object = hit.object as Drawable
  const attributes = object.geometry?.attributes ?? {}
  if (!Object.hasOwn(attributes, name) || !attributes[name].array) return null
  const { itemSize } = attributes[name]
  if (itemSize > 4) {
    throw new PickError(
      'invalid-option',
      `Attribute ${show(name)} must have 1 to 4 components; it has ${itemSize}.`,
    )
  }
  const value = valueAt(hit, object, name)
  if (!value) return null
  if (!target && itemSize === 1) return value.x
  return (target ?? new [Vector2, Vector3, Vector4][itemSize - 2]()).fromArray(value.toArray())
}
