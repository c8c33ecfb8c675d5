import { LOD, Vector3, type Camera, type Object3D } from 'three'

const eye = /* @__PURE__ */ new Vector3()
const place = /* @__PURE__ */ new Vector3()

/** Some classes set three's flag only to have their `update` called for each frame, and have no levels. */
export function hasLevels(object: Object3D | null): object is LOD {
  return (object as LOD | null)?.isLOD === true && Array.isArray((object as LOD).levels)
}

function levelFrom(lod: LOD, viewpoint: Vector3, zoom = 1): Object3D[] {
  const distance = place.setFromMatrixPosition(lod.matrixWorld).distanceTo(viewpoint)
  const level = lod.getObjectForDistance(distance / zoom)
  return level ? [level] : []
}

/**
 * The levels that the renderer would draw for `camera`, whatever their `visible` says now. With no camera, the
 * one that was last drawn or else the one for `viewpoint`. Where the app chooses, all that it made visible.
 */
export function activeLevels(lod: LOD, camera?: Camera | null, viewpoint?: Vector3): Object3D[] {
  const visible = lod.levels.map(({ object }) => object).filter((level) => level.visible)
  const threeChooses = lod.autoUpdate && lod.levels.length > 1 && lod.update === LOD.prototype.update
  if (!threeChooses) return visible
  if (camera)
    return levelFrom(lod, eye.setFromMatrixPosition(camera.matrixWorld), (camera as { zoom?: number }).zoom)
  // Until it is first drawn, all levels are visible.
  return visible.length > 1 && viewpoint ? levelFrom(lod, viewpoint) : visible
}
