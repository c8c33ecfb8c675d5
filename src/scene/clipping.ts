import type { Material, Object3D, Plane, Vector3 } from 'three'
import type { ClippingGroup } from 'three/webgpu'

/** Planes in world space. Each removes what lies behind it or, with `clipIntersection`, all do so together. */
export interface Clipper {
  clippingPlanes?: readonly Plane[] | null
  clipIntersection?: boolean
}

/** Those of `others` that have planes, and the enabled ClippingGroups at or above the object. */
export function clippersOf(object: Object3D, ...others: (Clipper | Material | undefined)[]): Clipper[] {
  const clippers = [...others]
  for (let node: Object3D | null = object; node; node = node.parent) {
    const group = node as ClippingGroup
    if (group.isClippingGroup && group.enabled) clippers.push(group)
  }
  return clippers.filter((clipper): clipper is Clipper => !!clipper?.clippingPlanes?.length)
}

export function isClipped(point: Vector3, clippers: readonly Clipper[]): boolean {
  const isBehind = (plane: Plane): boolean => plane.distanceToPoint(point) < 0
  return clippers.some(({ clippingPlanes, clipIntersection }) =>
    clipIntersection ? clippingPlanes?.every(isBehind) : clippingPlanes?.some(isBehind),
  )
}
