import { Matrix4, type BatchedMesh, type InstancedMesh, type Mesh } from 'three'
import { boundsOf } from '../spatial/bounds.ts'
import { instancesOf, membersOf, type Placements } from '../spatial/Placements.ts'
import { posedVertices } from '../spatial/posedVertices.ts'
import { memberPrimitives } from '../spatial/Primitives.ts'
import { LocalRay } from '../spatial/LocalRay.ts'
import { batchMembers, memberRange } from '../spatial/threeInternals.ts'
import { verticesOf } from '../spatial/Vertices.ts'
import type { RaySearch } from './RaySearch.ts'
import { castGeometry, castTriangles } from './triangles.ts'

// No callback of the user's runs while these are in use, so a query made from within one cannot disturb them.
const whole = /* @__PURE__ */ new LocalRay()
const local = /* @__PURE__ */ new LocalRay()
const placement = /* @__PURE__ */ new Matrix4()

export function castMesh(search: RaySearch, mesh: Mesh, seesHidden: boolean): void {
  local.matrix.copy(mesh.matrixWorld)
  if (!local.aim(search.span) || !local.reaches(boundsOf(mesh, 0))) return
  const vertices = posedVertices(mesh)
  if (vertices) castGeometry({ search, local, mesh, ids: {}, seesHidden }, vertices)
}

/** Calls `cast` with `local` aimed in the space of each instance or member that the ray may meet. */
function castPlacements(
  search: RaySearch,
  mesh: InstancedMesh | BatchedMesh,
  placements: Placements,
  cast: (item: number) => boolean,
): void {
  whole.matrix.copy(mesh.matrixWorld)
  if (!whole.aim(search.span)) return
  whole.cast(placements, 0, (item) => {
    if (!whole.reachesItem(placements, item)) return false
    local.matrix.multiplyMatrices(whole.matrix, placements.matrixAt(item, placement))
    return local.aim(search.span) && local.reaches(placements.shapeOf(item)) && cast(item)
  })
}

export function castInstances(search: RaySearch, mesh: InstancedMesh, seesHidden: boolean): void {
  if (!mesh.instanceMatrix.array) return
  castPlacements(search, mesh, instancesOf(mesh, 0), (instanceId) => {
    const vertices = posedVertices(mesh, instanceId)
    return (
      vertices !== undefined &&
      castGeometry({ search, local, mesh, ids: { instanceId }, seesHidden }, vertices)
    )
  })
}

export function castMembers(search: RaySearch, mesh: BatchedMesh, seesHidden: boolean): void {
  const vertices = verticesOf(mesh.geometry.attributes.position)
  if (!vertices) return
  const members = batchMembers(mesh)
  castPlacements(search, mesh, membersOf(mesh, 0), (batchId) => {
    const { active, visible, geometryIndex } = members[batchId]
    if (!active || !(visible || search.includeHidden)) return false
    const range = memberRange(mesh, batchId)
    const triangles = memberPrimitives(mesh.geometry, vertices, geometryIndex, range)
    return castTriangles({ search, local, mesh, ids: { batchId }, seesHidden }, triangles, range.start)
  })
}
