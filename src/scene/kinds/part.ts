import type { Box3 } from 'three'
import { partOf } from '../../units/part.ts'
import { hasInstances, type Drawn } from '../drawn.ts'
import { unlessEmpty } from './culling.ts'
import { instancedGeometry } from './instanced.ts'
import { SINGLE_ITEM, WHOLE, type ObjectKind } from './ObjectKind.ts'

/** A part chooses its instances as it is drawn, so one that has none now may yet show in this frame. */
const countItems = (mesh: Drawn): number =>
  hasInstances(mesh.geometry) ? Math.max(instancedGeometry.itemCount(mesh), 1) : 1

/** A mesh that draws a piece of something else, such as a terrain, and culls itself. */
export const part: ObjectKind = {
  ...SINGLE_ITEM,
  isOneUnit: true,
  shape: 'raycast',
  standsFor: (mesh) => partOf(mesh)?.whole,
  itemCount: countItems,
  itemCapacity: countItems,
  cull(mesh, _materials, window) {
    const frustum = window.frustum(0)
    const touches = (box: Box3): boolean => frustum.touchesBox(box, mesh.matrixWorld)
    const kept = partOf(mesh)?.cull(touches, window.camera, window.viewportHeight)
    if (Array.isArray(kept)) return unlessEmpty(Uint32Array.from(kept))
    return kept ? WHOLE : undefined
  },
}
