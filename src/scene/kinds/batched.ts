import type { BatchedMesh } from 'three'
import { touchedMembers } from '../../spatial/cull.ts'
import { batchMembers, lastDrawnMembers, memberMatrix } from '../../spatial/threeInternals.ts'
import { lineMargin, unlessEmpty } from './culling.ts'
import { SINGLE_ITEM, type ObjectKind } from './ObjectKind.ts'

function showsMember(mesh: BatchedMesh, batchId: number): boolean {
  const member = batchMembers(mesh)[batchId]
  return member !== undefined && member.active && member.visible
}

/** A batch sorts its members for each frame, which decides ties and overlays. Those not yet drawn come last. */
function inDrawnOrder(mesh: BatchedMesh, members: Uint32Array): Uint32Array {
  if (members.length < 2 || !mesh.sortObjects) return members
  const waiting = new Set(members)
  const drawn = lastDrawnMembers(mesh).filter((batchId) => waiting.delete(batchId))
  return Uint32Array.from([...drawn, ...waiting])
}

/** Its survivors always list its members, since a pick has to tell three which to draw. */
export const batchedMesh: ObjectKind<BatchedMesh> = {
  ...SINGLE_ITEM,
  idField: 'batchId',
  itemCount: (mesh) => batchMembers(mesh).length,
  itemCapacity: (mesh) => batchMembers(mesh).length,
  showsItem: showsMember,
  placementOf: memberMatrix,
  whole(mesh) {
    const shown = Uint32Array.from(batchMembers(mesh).keys()).filter((id) => showsMember(mesh, id))
    return unlessEmpty(inDrawnOrder(mesh, shown))
  },
  cull(mesh, materials, window, padding) {
    const frustum = window.frustum(lineMargin(mesh, materials, window))
    return unlessEmpty(inDrawnOrder(mesh, touchedMembers(frustum, mesh, padding)))
  },
}

/** It poses as a BatchedMesh and lists its own draws, which nothing tells apart. */
export const unknownBatch: ObjectKind = { ...SINGLE_ITEM, isOneUnit: true, shape: 'raycast' }
