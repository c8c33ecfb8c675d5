import { Vector3, type Camera, type LOD, type Object3D } from 'three'

const eye = /* @__PURE__ */ new Vector3()
const place = /* @__PURE__ */ new Vector3()

/** The level for a viewpoint in world space. */
export function levelFrom(lod: LOD, viewpoint: Vector3, zoom = 1): Object3D | undefined {
  const distance = place.setFromMatrixPosition(lod.matrixWorld).distanceTo(viewpoint)
  return lod.getObjectForDistance(distance / zoom) ?? undefined
}

/**
 * The level that the renderer would draw for `camera`, whatever the levels' `visible` says now. Where the
 * renderer does not choose (`autoUpdate` is off, or there is one level), the first visible one. Changes nothing.
 */
export function activeLevel(lod: LOD, camera: Camera): Object3D | undefined {
  if (!lod.autoUpdate || lod.levels.length < 2) return lod.levels.find(({ object }) => object.visible)?.object
  return levelFrom(lod, eye.setFromMatrixPosition(camera.matrixWorld), (camera as { zoom?: number }).zoom)
}
