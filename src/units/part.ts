import type { Box3, Camera, Object3D } from 'three'
import type { RayHit } from './hit.ts'

/**
 * How a mesh that only draws a piece of something else, such as a terrain, joins in GPU picks. Ray queries
 * pass over parts and use the whole's own `raycast`.
 *
 * A pick draws the part with its own shaders and `PICK_PASS` defined, so they can skip shading and discard
 * what must not be hit.
 */
export interface Part {
  /** The unit that hits name. */
  whole: Object3D
  /** Differs after each change of the surface that it draws, so that hover knows to pick again. */
  readonly version?: number
  /**
   * Culls the part. `touches` tells whether a box in the mesh's local space can reach the picked pixels.
   * Returns whether to draw the mesh or, for an instanced geometry, which instances, in ascending order.
   *
   * It also readies the level of detail that `camera` shows in a viewport `height` drawing-buffer pixels
   * high. So a pick draws the part in the same task, and does not call its `onBeforeRender`.
   */
  cull(touches: (box: Box3) => boolean, camera: Camera, height: number): boolean | number[]
  /** Given a hit's world `point`, fills in its normals, `uv`, `face` and `terrain`. */
  describe(hit: RayHit): void
}

const parts = new WeakMap<Object3D, Part>()

export function setPart(mesh: Object3D, part: Part): void {
  parts.set(mesh, part)
}

export function partOf(mesh: Object3D): Part | undefined {
  return parts.get(mesh)
}
