import { Matrix4, type BatchedMesh, type InstancedMesh, type Mesh } from 'three'
import { boundsOf } from '../spatial/bounds.ts'
import { instancesOf, membersOf, type Placements } from '../spatial/Placements.ts'
import { posedVertices } from '../spatial/pose.ts'
import { memberPrimitives } from '../spatial/Primitives.ts'
import { Probe } from '../spatial/Probe.ts'
import { batchMembers, memberRange } from '../spatial/threeInternals.ts'
import { verticesOf } from '../spatial/Vertices.ts'
import type { Search } from './Search.ts'
import { castGeometry, castTriangles } from './triangles.ts'

// No callback of the user's runs while these are in use, so a query made from within one cannot disturb them.
const whole = /* @__PURE__ */ new Probe()
const probe = /* @__PURE__ */ new Probe()
const placement = /* @__PURE__ */ new Matrix4()

export function castMesh(search: Search, mesh: Mesh, seesHidden: boolean): void {
  probe.matrix.copy(mesh.matrixWorld)
  if (!probe.aim(search.span) || !probe.reaches(boundsOf(mesh, 0))) return
  const vertices = posedVertices(mesh)
  if (vertices) castGeometry({ search, probe, mesh, ids: {}, seesHidden }, vertices)
}

/** Calls `cast` with `probe` aimed in the space of each instance or member that the ray may meet. */
function castPlacements(
  search: Search,
  mesh: InstancedMesh | BatchedMesh,
  placements: Placements,
  cast: (item: number) => boolean,
): void {
  whole.matrix.copy(mesh.matrixWorld)
  if (!whole.aim(search.span)) return
  whole.cast(placements, 0, (item) => {
    if (!whole.reachesItem(placements, item)) return false
    probe.matrix.multiplyMatrices(whole.matrix, placements.matrixAt(item, placement))
    return probe.aim(search.span) && probe.reaches(placements.shapeOf(item)) && cast(item)
  })
}

export function castInstances(search: Search, mesh: InstancedMesh, seesHidden: boolean): void {
  if (!mesh.instanceMatrix.array) return
  castPlacements(search, mesh, instancesOf(mesh, 0), (instanceId) => {
    const vertices = posedVertices(mesh, instanceId)
    return (
      vertices !== undefined &&
      castGeometry({ search, probe, mesh, ids: { instanceId }, seesHidden }, vertices)
    )
  })
}

export function castMembers(search: Search, mesh: BatchedMesh, seesHidden: boolean): void {
  const vertices = verticesOf(mesh.geometry.attributes.position)
  if (!vertices) return
  const members = batchMembers(mesh)
  castPlacements(search, mesh, membersOf(mesh, 0), (batchId) => {
    const { active, visible, geometryIndex } = members[batchId]
    if (!active || !(visible || search.includeHidden)) return false
    const range = memberRange(mesh, batchId)
    const triangles = memberPrimitives(mesh.geometry, vertices, geometryIndex, range)
    return castTriangles({ search, probe, mesh, ids: { batchId }, seesHidden }, triangles, range.start)
  })
}
