import { Vector3, type Line, type LineLoop, type Material, type Points, type Raycaster } from 'three'
import { posedVertices } from '../spatial/posedVertices.ts'
import { drawnRange, primitivesOf, type Primitives } from '../spatial/Primitives.ts'
import { LocalRay } from '../spatial/LocalRay.ts'
import type { Crossing, RaySearch } from './RaySearch.ts'

const local = /* @__PURE__ */ new LocalRay()
const from = /* @__PURE__ */ new Vector3()
const to = /* @__PURE__ */ new Vector3()
const onRay = /* @__PURE__ */ new Vector3()
const onObject = /* @__PURE__ */ new Vector3()

/** The raycaster's threshold in the object's own units. As in three, it holds along the most stretched axis. */
export function localThreshold({ params }: Raycaster, object: Points | Line): number {
  const { threshold } = (object as Points).isPoints ? params.Points : params.Line
  return threshold / object.matrixWorld.getMaxScaleOnAxis()
}

/** The material that draws an element; none where no group holds it. */
function materialAt({ material, geometry }: Points | Line, element: number): Material | undefined {
  if (!Array.isArray(material)) return material
  const group = geometry.groups.find(({ start, count }) => element >= start && element < start + count)
  return group && material[group.materialIndex ?? 0]
}

/** Tests each drawn point or segment near the ray. Returns the primitives, unless there is nothing to hit. */
function castNear(
  search: RaySearch,
  object: Points | Line,
  radius: number,
  test: (primitives: Primitives, element: number) => boolean,
): Primitives | undefined {
  const vertices = posedVertices(object)
  local.matrix.copy(object.matrixWorld)
  if (!vertices || !local.aim(search.span, radius)) return undefined
  const [start, end] = drawnRange(object.geometry)
  const primitives = primitivesOf(object, vertices, start, end)
  const { origin, step } = primitives
  local.cast(primitives, (start - origin) / step, (item) => test(primitives, origin + item * step))
  return primitives
}

/** Offers the place where `onRay` passes `onObject`. Returns whether the search is done. */
function offer(
  search: RaySearch,
  object: Points | Line,
  element: number,
  seesHidden: boolean,
  details: () => Pick<Crossing, 'point' | 'index' | 'distanceToRay'>,
): boolean {
  const material = materialAt(object, element)
  if (!material || !(material.visible || seesHidden)) return false
  const distance = onRay.applyMatrix4(local.matrix).distanceTo(search.span.ray.origin)
  return search.offer(distance, onObject.applyMatrix4(local.matrix), object, material, () => ({
    distance,
    object,
    face: null,
    faceIndex: null,
    barycoord: null,
    ...details(),
  }))
}

export function castPoints(search: RaySearch, object: Points, seesHidden: boolean): void {
  const radius = localThreshold(search.raycaster, object)
  castNear(search, object, radius, (points, element) => {
    const gapSquared = local.ray.distanceSqToPoint(points.positionAt(element, onObject))
    if (!(gapSquared < radius * radius)) return false
    local.ray.closestPointToPoint(onObject, onRay)
    return offer(search, object, element, seesHidden, () => ({
      point: onRay.clone(),
      index: points.vertexAt(element),
      distanceToRay: Math.sqrt(gapSquared),
    }))
  })
}

export function castLine(search: RaySearch, object: Line, seesHidden: boolean): void {
  const radius = localThreshold(search.raycaster, object)
  const test = (segments: Primitives, element: number, next = element + 1): boolean => {
    segments.positionAt(element, from)
    segments.positionAt(next, to)
    if (!(local.ray.distanceSqToSegment(from, to, onRay, onObject) <= radius * radius)) return false
    return offer(search, object, element, seesHidden, () => ({ point: onObject.clone(), index: element }))
  }
  const segments = castNear(search, object, radius, test)
  if (!segments || search.done || !(object as LineLoop).isLineLoop) return
  const [start, end] = drawnRange(object.geometry)
  if (end - start > 1) test(segments, end - 1, start)
}
