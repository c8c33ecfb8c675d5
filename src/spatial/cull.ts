// What may a frustum touch? `padding` is how far a shader may move any vertex, in the geometry's own units.
// Results are ascending, may hold a few extras, and belong to the caller.
import type { BatchedMesh, InstancedMesh, Mesh, Points } from 'three'
import type { PickFrustum } from './PickFrustum.ts'
import { boundsOf } from './bounds.ts'
import { isMorphed, isSkinned, type Drawable } from './pose.ts'
import { instancesOf, membersOf } from './Placements.ts'
import { Planes } from './Planes.ts'
import { drawnRange, primitivesOf, type Primitives } from './Primitives.ts'
import { batchMembers } from './threeInternals.ts'
import { isOnCpu, verticesOf, type Vertices } from './Vertices.ts'

/** Fewer triangles are drawn as fast as they are chosen. */
const FEWEST_TRIANGLES = 256

const local = /* @__PURE__ */ new Planes()

/** The vertices, where the GPU will draw them as they are stored and the CPU can still read them. */
function storedVertices(object: Drawable): Vertices | undefined {
  const { attributes, index, indirect } = object.geometry
  // Which of its vertices are drawn is then written on the GPU.
  if (indirect) return undefined
  if (isSkinned(object) || isMorphed(object) || (index && !isOnCpu(index))) return undefined
  return verticesOf(attributes.position)
}

/** For an object that is not instanced, by its bounds in its current pose. */
export function touchesObject(frustum: PickFrustum, object: Drawable, padding: number): boolean {
  return frustum.planes.touchesBox(boundsOf(object, padding), object.matrixWorld.elements)
}

export function touchedInstances(frustum: PickFrustum, mesh: InstancedMesh, padding: number): Uint32Array {
  if (!isOnCpu(mesh.instanceMatrix)) return new Uint32Array(mesh.count).map((_, instance) => instance)
  return instancesOf(mesh, padding).touched(
    local.setLocal(frustum.planes, mesh.matrixWorld),
    0,
    frustum.deadline,
  )
}

/** The batchIds of active, visible members. */
export function touchedMembers(frustum: PickFrustum, mesh: BatchedMesh, padding: number): Uint32Array {
  const members = batchMembers(mesh)
  return membersOf(mesh, padding)
    .touched(local.setLocal(frustum.planes, mesh.matrixWorld), 0, frustum.deadline)
    .filter((id) => members[id].active && members[id].visible)
}

/**
 * The mesh's triangles and the first that it draws; face `f` is made of elements `3f` to `3f + 2`. Undefined
 * where it has fewer than `fewest`, is skinned or morphed, or a range of it starts in mid-triangle.
 */
export function rigidTriangles(mesh: Mesh, fewest = 0): [Primitives, number] | undefined {
  const { geometry, material } = mesh
  const vertices = storedVertices(mesh)
  const [start, end] = drawnRange(geometry)
  if (!vertices || end - start < fewest * 3 || start % 3 !== 0) return undefined
  if (Array.isArray(material) && geometry.groups.some((group) => group.start % 3 !== 0)) return undefined
  return [primitivesOf(mesh, vertices, start, end), start / 3]
}

/** The faceIndex values within the draw range. Null where `rigidTriangles` gives none, and the mesh is drawn whole. */
export function touchedTriangles(frustum: PickFrustum, mesh: Mesh, padding: number): Uint32Array | null {
  const [triangles, start] = rigidTriangles(mesh, FEWEST_TRIANGLES) ?? []
  return (
    triangles?.touched(local.setLocal(frustum.planes, mesh.matrixWorld, padding), start, frustum.deadline) ??
    null
  )
}

/**
 * The vertex numbers, each once, of the drawn points whose centres lie in the frustum or within `worldPadding`
 * of it. Null where all are to be drawn: they are morphed, or the CPU cannot read them.
 */
export function touchedPoints(
  frustum: PickFrustum,
  points: Points,
  padding: number,
  worldPadding = 0,
): Uint32Array | null {
  const { geometry } = points
  const vertices = storedVertices(points)
  if (!vertices) return null
  const [start, end] = drawnRange(geometry)
  const primitives = primitivesOf(points, vertices, start, end)
  const found = primitives.touched(
    local.setLocal(frustum.planes, points.matrixWorld, padding, worldPadding),
    start,
    frustum.deadline,
  )
  if (!geometry.index) return found
  const numbers = found.map((element) => primitives.vertexAt(element)).sort()
  return numbers.filter((vertex, at) => at === 0 || vertex !== numbers[at - 1])
}
