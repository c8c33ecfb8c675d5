// Views in which a ray is the line of sight of one pixel, so that a pick of that pixel follows the ray.
import { Matrix4, Vector3, type Ray } from 'three'
import type { Aim } from '../view/Aim.ts'
import type { View } from '../view/View.ts'

/** A stretch of a ray, by distance from its origin. */
export interface Reach {
  near: number
  far: number
}

/** A view needs a far plane. It is put this many times as far as the near one, or else beyond the camera's. */
const DEPTH_RATIO = 1e6
/** Relative to the coordinates: how far a ray may miss the eye, and still be one of the camera's own. */
const ROUNDING = 1e-7

/** A copy that draws the depths from `near` to `far`, in the depth convention of the view's camera. */
function withDepths(view: View, projection: Matrix4, near: number, far: number): Matrix4 {
  const changed = projection.clone()
  const m = changed.elements
  const [ndcNear, ndcFar] = view.frozen.reversedDepth ? [1, view.leastClipZ] : [view.leastClipZ, 1]
  const [zNear, zFar] = [ndcNear * (m[15] - m[11] * near), ndcFar * (m[15] - m[11] * far)]
  m[2] = m[6] = 0
  m[10] = (zNear - zFar) / (far - near)
  m[14] = zNear + m[10] * near
  return changed
}

function farthestDepth(view: View, near: number): number {
  const [, cameraFar] = view.depthRange
  return Math.max(near * DEPTH_RATIO, near + 2 * (Number.isFinite(cameraFar) ? cameraFar : 0))
}

/**
 * Shifts a projection until a point of its space lies at a pixel's centre: that of the pixel where it shows, or
 * else the middle one. The camera keeps its place and its turn whatever `toEye` is, and so sprites, billboards and
 * levels of detail stay as the camera has them.
 */
function aimThrough(view: View, projection: Matrix4, toEye: Matrix4, target: Vector3): Aim {
  const { viewport, visible, frozen } = view
  const ndc = target.clone().applyMatrix4(projection)
  const shownAt = new Vector3((ndc.x + 1) * viewport.width, (ndc.y + 1) * viewport.height).divideScalar(2)
  shownAt.set(shownAt.x + viewport.x, shownAt.y + viewport.y, 0)
  const middle = { x: visible.x + visible.width / 2, y: visible.y + visible.height / 2 }
  const pixel = isOnScreen(view, shownAt) ? shownAt : middle
  const [x, y] = [Math.floor(pixel.x), Math.floor(pixel.y)]
  const [right, up] = [(x + 0.5 - shownAt.x) / viewport.width, (y + 0.5 - shownAt.y) / viewport.height]
  const projectionMatrix = new Matrix4().makeTranslation(2 * right, 2 * up, 0).multiply(projection)
  // Shaders tell a perspective by an exact -1, which a needless product would round away.
  if (toEye !== frozen.matrixWorldInverse)
    projectionMatrix.multiply(toEye).multiply(frozen.matrixWorldInverse.clone().invert())
  const size = Math.min(1, visible.width, visible.height)
  return {
    view: view.through({ projectionMatrix }),
    x,
    y,
    radius: 0,
    window: { x, y, width: size, height: size },
  }
}

function isOnScreen({ visible }: View, { x, y }: Vector3): boolean {
  return x >= visible.x && x < visible.x + visible.width && y >= visible.y && y < visible.y + visible.height
}

/** From an eye on the ray's own line. It stands back from the origin, so that `near` can be 0. */
export function sightAlong(view: View, ray: Ray, { near, far }: Reach): Aim {
  const m = view.projection.elements
  const toCamera = new Vector3().setFromMatrixPosition(view.toWorld).distanceTo(ray.origin)
  const back = Math.max(toCamera, view.isPerspective ? view.depthRange[0] : m[15] / Math.abs(m[5]))
  const eye = ray.at(-back, new Vector3())
  const up = Math.abs(ray.direction.y) < 0.9 ? new Vector3(0, 1, 0) : new Vector3(1, 0, 0)
  const toEye = new Matrix4().lookAt(new Vector3(), ray.direction, up).setPosition(eye).invert()
  // At the ray's origin, a pixel is as large as the camera's are at that distance.
  const focal = back / view.pixelSizeAt(back)
  const [across, high] = [view.viewport.width / focal / 2, view.viewport.height / focal / 2]
  const lens = new Matrix4().makePerspective(-across, across, high, -high, 1, 2)
  const projection = withDepths(
    view,
    lens,
    back + near,
    Math.min(back + far, farthestDepth(view, back + near)),
  )
  return aimThrough(view, projection, toEye, new Vector3(0, 0, -1))
}

/** From the camera, moved without turning until a point lies straight ahead of it at `depth`. */
export function sightOf(view: View, point: Vector3, depth: number): Aim {
  const ahead = new Vector3(0, 0, -depth)
  const back = ahead.clone().applyMatrix4(view.toWorld).sub(point)
  const matrixWorldInverse = view.frozen.matrixWorldInverse
    .clone()
    .multiply(new Matrix4().makeTranslation(back))
  const moved = view.through({ matrixWorldInverse, matrixWorld: matrixWorldInverse.clone().invert() })
  return aimThrough(moved, withDepths(moved, moved.projection, depth / 2, depth * 2), moved.toView, ahead)
}

/**
 * For a ray that is a line of sight of the camera's picture: the stretch of it that the camera itself can draw, and
 * the camera, shifted by less than a pixel.
 */
export function sightOfCamera(view: View, ray: Ray, wanted: Reach): (Reach & { aim: Aim }) | undefined {
  const { isPerspective, toView } = view
  const [cameraNear, cameraFar] = view.depthRange
  const local = ray.clone().applyMatrix4(toView)
  const [start, pace] = [-local.origin.z, -local.direction.z]
  const slack = ROUNDING * (ray.origin.length() + local.origin.length() + Math.abs(cameraNear))
  const isInLine = isPerspective
    ? local.origin.clone().cross(local.direction).length() <= slack
    : Math.hypot(local.direction.x, local.direction.y) <= ROUNDING
  const ahead = isPerspective ? local.direction : local.origin
  if (!isInLine || pace <= 0 || !isOnScreen(view, view.project(ahead.clone().applyMatrix4(view.toWorld))))
    return undefined

  // A perspective loses no precision by a distant far plane.
  const deepest = isPerspective ? farthestDepth(view, cameraNear) : cameraFar
  const near = Math.max(wanted.near, (cameraNear - start) / pace)
  const far = Math.min(wanted.far, (deepest - start) / pace)
  if (!(near < far)) return undefined
  const projection = withDepths(view, view.projection, start + near * pace, start + far * pace)
  return { near, far, aim: aimThrough(view, projection, toView, ahead) }
}
