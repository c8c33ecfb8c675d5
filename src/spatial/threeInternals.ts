// Every use of three's private fields. Check this file against three's source when the peer range moves.
import type { BatchedMesh, DataTexture, Matrix4 } from 'three'

/** Elements of a BatchedMesh's geometry: entries of its index or, with no index, vertices. */
export interface ElementRange {
  readonly start: number
  readonly count: number
}

export interface BatchMember {
  /** False once deleted. */
  readonly active: boolean
  readonly visible: boolean
  readonly geometryIndex: number
}

interface BatchInternals {
  _instanceInfo: BatchMember[]
  _geometryInfo: ElementRange[]
  _matricesTexture: DataTexture | null
}

const batch = (mesh: BatchedMesh): BatchInternals => mesh as unknown as BatchInternals

/** By batchId. three's own getters throw on a deleted member, and none tells which are deleted. */
export function batchMembers(mesh: BatchedMesh): readonly BatchMember[] {
  return batch(mesh)._matricesTexture ? batch(mesh)._instanceInfo : []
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

export function memberRange(mesh: BatchedMesh, batchId: number): ElementRange {
  return batchRanges(mesh)[batchMembers(mesh)[batchId].geometryIndex]
}

/** Unlike `getMatrixAt`, also for a member that has been deleted since it was hit. */
export function memberMatrix(mesh: BatchedMesh, batchId: number, target: Matrix4): Matrix4 {
  return target.fromArray(batchMatrices(mesh).data, batchId * 16)
}
