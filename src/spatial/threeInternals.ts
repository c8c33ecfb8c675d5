// Every use of the private fields of three's objects; each back end has such a file for its renderer. Check them
// against three's source when the peer range moves.
import type { BatchedMesh, BufferAttribute, BufferGeometry, Camera, DataTexture, Matrix4 } from 'three'

/** Elements of a BatchedMesh's geometry: entries of its index or, with no index, vertices. */
interface ElementRange {
  readonly start: number
  readonly count: number
}

interface BatchMember {
  /** False once deleted. */
  readonly active: boolean
  readonly visible: boolean
  readonly geometryIndex: number
}

interface BatchInternals {
  _instanceInfo: BatchMember[]
  _geometryInfo: ElementRange[]
  _matricesTexture: DataTexture | null
  _indirectTexture: DataTexture | null
  _multiDrawCount: number
}

const batch = (mesh: BatchedMesh): BatchInternals => mesh as unknown as BatchInternals

/** By batchId. three's own getters throw on a deleted member, and none tells which are deleted. */
export function batchMembers(mesh: BatchedMesh): readonly BatchMember[] {
  return (batch(mesh)._matricesTexture && batch(mesh)._instanceInfo) ?? []
}

/** False for a class that only has the fields that a renderer draws a batch by. */
export function hasMemberTables(mesh: BatchedMesh): boolean {
  return Array.isArray(batch(mesh)._instanceInfo) && Array.isArray(batch(mesh)._geometryInfo)
}

/** By geometry id. */
export function batchRanges(mesh: BatchedMesh): readonly ElementRange[] {
  return batch(mesh)._geometryInfo
}

/** Sixteen numbers a member, and a count of their edits. A disposed mesh has none. */
export function batchMatrices(mesh: BatchedMesh): { data: Float32Array; version: number } {
  const texture = batch(mesh)._matricesTexture
  return {
    data: (texture?.image.data ?? new Float32Array(0)) as Float32Array,
    version: texture?.version ?? 0,
  }
}

/** The batchIds that the last frame drew, in its order. */
export function lastDrawnMembers(mesh: BatchedMesh): Uint32Array {
  const { _indirectTexture: ids, _multiDrawCount: count } = batch(mesh)
  return ids ? (ids.image.data as Uint32Array).subarray(0, count) : new Uint32Array(0)
}

export function memberRange(mesh: BatchedMesh, batchId: number): ElementRange {
  return batchRanges(mesh)[batchMembers(mesh)[batchId].geometryIndex]
}

/** Unlike `getMatrixAt`, also for a member that has been deleted since it was hit. */
export function memberMatrix(mesh: BatchedMesh, batchId: number, target: Matrix4): Matrix4 {
  return target.fromArray(batchMatrices(mesh).data, batchId * 16)
}

/** The fields that make a BatchedMesh draw just these members, in order. `ids` lists them for the shader. */
export function batchDrawList(
  mesh: BatchedMesh,
  members: Uint32Array,
  ids: DataTexture,
  wireframe: boolean,
  index: BufferAttribute | null,
): object {
  const { attributes } = mesh.geometry
  const wireBytes = attributes.position.count >= 65535 ? 4 : 2
  // A wireframe has two indices for each one of the triangles. Starts are in bytes.
  const [spread, bytes] = wireframe ? [2, wireBytes] : [1, index?.array.BYTES_PER_ELEMENT ?? 1]
  return {
    _multiDrawStarts: Int32Array.from(members, (id) => memberRange(mesh, id).start * spread * bytes),
    _multiDrawCounts: Int32Array.from(members, (id) => memberRange(mesh, id).count * spread),
    _multiDrawCount: members.length,
    _indirectTexture: ids,
  }
}

/** The fields that make a BatchedMesh draw one member with the first `count` entries of another index. */
export function memberDrawList(ids: DataTexture, count: number): object {
  return {
    _multiDrawStarts: Int32Array.of(0),
    _multiDrawCounts: Int32Array.of(count),
    _multiDrawCount: 1,
    _indirectTexture: ids,
  }
}

/** three remembers the length of the first instanced attribute it draws, and never draws more instances. */
export function instanceCap(geometry: BufferGeometry): { _maxInstanceCount?: number } {
  return geometry as { _maxInstanceCount?: number }
}

/** The fields that make an instanced geometry draw this many instances, whatever it drew before. */
export function uncappedInstances(count: number): object {
  return { instanceCount: count, _maxInstanceCount: Infinity }
}

/** What the renderer does to a camera when it first draws with a reversed depth buffer. */
export function reverseDepth(camera: Camera): void {
  Object.assign(camera, { _reversedDepth: true, reversedDepth: true })
  ;(camera as { updateProjectionMatrix?: () => void }).updateProjectionMatrix?.()
}

/** The vertices that a member's geometry takes up. */
export function memberVertices(mesh: BatchedMesh, batchId: number): ElementRange {
  const range = memberRange(mesh, batchId) as ElementRange & { vertexStart: number; vertexCount: number }
  return { start: range.vertexStart, count: range.vertexCount }
}
