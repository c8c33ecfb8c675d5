import { BackSide, FrontSide, Triangle, Vector2, Vector3, Vector4, type Material, type Mesh } from 'three'
import { morphWeights } from '../spatial/pose.ts'
import { drawnRange, primitivesOf, type Primitives } from '../spatial/Primitives.ts'
import type { LocalRay } from '../spatial/LocalRay.ts'
import type { Vertices } from '../spatial/Vertices.ts'
import type { UnitIds } from '../units/unit.ts'
import { blendCorners } from './interpolateAttribute.ts'
import type { Crossing, RaySearch } from './RaySearch.ts'

/** A mesh, or one instance or member of it, with the ray in its space. */
export interface Target {
  search: RaySearch
  local: LocalRay
  mesh: Mesh
  ids: Pick<UnitIds, 'instanceId' | 'batchId'>
  /** Whether a material that is not visible can be hit. */
  seesHidden: boolean
}

const a = /* @__PURE__ */ new Vector3()
const b = /* @__PURE__ */ new Vector3()
const c = /* @__PURE__ */ new Vector3()
const localPoint = /* @__PURE__ */ new Vector3()
const worldPoint = /* @__PURE__ */ new Vector3()
const value = /* @__PURE__ */ new Vector4()

/** Describes the crossing of triangle `a`, `b`, `c` at `localPoint`. */
function describe(
  { search, local, mesh, ids }: Target,
  triangles: Primitives,
  element: number,
  materialIndex: number,
  distance: number,
): Crossing {
  const face = {
    a: triangles.vertexAt(element),
    b: triangles.vertexAt(element + 1),
    c: triangles.vertexAt(element + 2),
    normal: Triangle.getNormal(a, b, c, new Vector3()),
    materialIndex,
  }
  const barycoord = new Vector3()
  Triangle.getBarycoord(localPoint, a, b, c, barycoord)
  const worldNormal = new Vector3()
  const faceIndex = Math.floor(element / 3)
  const hit: Crossing = {
    distance,
    point: worldPoint.clone(),
    object: mesh,
    face,
    faceIndex,
    barycoord,
    worldNormal,
  }

  const { uv, uv1, normal } = mesh.geometry.attributes
  const weights = morphWeights(mesh, ids.instanceId)
  if (uv?.array) hit.uv = new Vector2().copy(blendCorners(mesh, 'uv', face, barycoord, weights, value))
  if (uv1?.array) hit.uv1 = new Vector2().copy(blendCorners(mesh, 'uv1', face, barycoord, weights, value))
  if (normal?.array) {
    hit.normal = new Vector3().copy(blendCorners(mesh, 'normal', face, barycoord, weights, value))
    if (hit.normal.dot(local.ray.direction) > 0) hit.normal.negate()
  }
  toWorldNormal(
    hit.normal?.lengthSq() ? hit.normal : face.normal,
    local.inverse.elements,
    search,
    worldNormal,
  )
  if (ids.instanceId !== undefined) hit.instanceId = ids.instanceId
  if (ids.batchId !== undefined) hit.batchId = ids.batchId
  return hit
}

/** Normals go by the transpose of the `inverse` matrix. The result faces the ray. */
export function toWorldNormal(
  { x, y, z }: Vector3,
  inverse: number[],
  { span: { ray } }: RaySearch,
  target: Vector3,
): Vector3 {
  const m = inverse
  target.set(m[0] * x + m[1] * y + m[2] * z, m[4] * x + m[5] * y + m[6] * z, m[8] * x + m[9] * y + m[10] * z)
  return target.dot(ray.direction) > 0 ? target.normalize().negate() : target.normalize()
}

/** Tests the triangle that `a`, `b` and `c` hold. Returns whether the search is done. */
function cross(
  target: Target,
  triangles: Primitives,
  element: number,
  material: Material | undefined,
  materialIndex: number,
): boolean {
  if (!material || !(material.visible || target.seesHidden)) return false
  const { search, local } = target
  const crossed =
    material.side === BackSide
      ? local.ray.intersectTriangle(c, b, a, true, localPoint)
      : local.ray.intersectTriangle(a, b, c, material.side === FrontSide, localPoint)
  if (!crossed) return false
  const distance = worldPoint.copy(localPoint).applyMatrix4(local.matrix).distanceTo(search.span.ray.origin)
  return search.offer(distance, worldPoint, target.mesh, material, () =>
    describe(target, triangles, element, materialIndex, distance),
  )
}

/** Tests the triangles from element `start` on. Returns whether the search is done. */
export function castTriangles(target: Target, triangles: Primitives, start: number): boolean {
  const { material, geometry } = target.mesh
  const { origin } = triangles
  return target.local.cast(triangles, Math.ceil((start - origin) / 3), (item) => {
    const element = origin + item * 3
    triangles.positionAt(element, a)
    triangles.positionAt(element + 1, b)
    triangles.positionAt(element + 2, c)
    if (!Array.isArray(material)) return cross(target, triangles, element, material, 0)
    // There may be thousands of groups, so only a triangle that is crossed from either side looks for its own.
    if (!target.local.ray.intersectTriangle(a, b, c, false, localPoint)) return false
    // Groups may overlap, and then each draws the triangle.
    return geometry.groups.some((group) => {
      const offset = element - Math.max(group.start, start)
      if (offset < 0 || offset % 3 !== 0 || element + 3 > group.start + group.count) return false
      const { materialIndex = 0 } = group
      return cross(target, triangles, element, material[materialIndex], materialIndex)
    })
  })
}

/** Tests all that the mesh's geometry draws. Returns whether the search is done. */
export function castGeometry(target: Target, vertices: Vertices): boolean {
  const { mesh } = target
  const [start, end] = drawnRange(mesh.geometry)
  if (!Array.isArray(mesh.material))
    return castTriangles(target, primitivesOf(mesh, vertices, start, end), start)
  // A group that starts in mid-triangle makes other triangles of the same elements.
  return [0, 1, 2].some(
    (phase) =>
      mesh.geometry.groups.some((group) => Math.max(group.start, start) % 3 === phase) &&
      castTriangles(target, primitivesOf(mesh, vertices, phase, end), start),
  )
}
