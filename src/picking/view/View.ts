import { Frustum, Matrix4, Ray, Vector2, Vector3, Vector4, WebGLCoordinateSystem } from 'three'
import type { ArrayCamera, Camera } from 'three'
import { overlay } from '../../scene/overlay.ts'
import { PickFrustum } from '../../spatial/PickFrustum.ts'
import { reverseDepth } from '../../spatial/threeInternals.ts'
import type { Deadline } from '../../tasks/Deadline.ts'
import type { CanvasPoint, CanvasRect, PickRenderer } from '../Picker.ts'
import { pictureRectOf } from './canvas.ts'
import { eyeSpaceOf } from './eyeSpace.ts'
import { intersect, type PixelRect } from './PixelRect.ts'

/** The camera with matrices that no longer move. */
function freeze(camera: Camera, reversedDepth: boolean): Camera {
  const frozen = overlay(camera, {
    matrixWorldAutoUpdate: false,
    matrixWorld: camera.matrixWorld.clone(),
    matrixWorldInverse: camera.matrixWorldInverse.clone(),
    projectionMatrix: camera.projectionMatrix.clone(),
    projectionMatrixInverse: new Matrix4(),
  })
  if (reversedDepth && !frozen.reversedDepth) reverseDepth(frozen)
  // A hand-set projection leaves its inverse stale.
  frozen.projectionMatrixInverse.copy(frozen.projectionMatrix).invert()
  return frozen
}

type Optics = Pick<
  View,
  'frozen' | 'toView' | 'toWorld' | 'projection' | 'unprojection' | 'viewProjection' | 'frustum'
>

/** The fields of a view that follow from the camera's matrices. */
function opticsOf(frozen: Camera): Optics {
  const { toView, projection } = eyeSpaceOf(frozen)
  const viewProjection = frozen.projectionMatrix.clone().multiply(frozen.matrixWorldInverse)
  return {
    frozen,
    toView,
    toWorld: toView.clone().invert(),
    projection,
    unprojection: projection.clone().invert(),
    viewProjection,
    frustum: new Frustum().setFromProjectionMatrix(
      viewProjection,
      frozen.coordinateSystem,
      frozen.reversedDepth,
    ),
  }
}

/**
 * The camera and the canvas as they stood when a pick was asked for. _View space_ has the eye at its origin,
 * looking down -z, and _depth_ is the distance along that axis.
 */
export class View {
  /** The user's own camera. */
  readonly camera: Camera
  /** The camera with matrices that no longer move, which shaders are given. */
  declare readonly frozen: Camera
  /** From the world to view space, and back. Neither has a scale that the renderer ignores. */
  declare readonly toView: Matrix4
  declare readonly toWorld: Matrix4
  /** From view space to clip space, and back. */
  declare readonly projection: Matrix4
  declare readonly unprojection: Matrix4
  declare readonly viewProjection: Matrix4
  declare readonly frustum: Frustum
  /** The rectangle that the camera draws into. */
  readonly viewport: PixelRect
  /** The part of it that lies on the canvas. */
  readonly visible: PixelRect
  /** The renderer's size, in the units of its `setViewport`. */
  readonly size: Vector2
  readonly pixelRatio: number
  readonly logDepth: boolean
  private readonly buffer: Vector2
  /** Where the drawing buffer shows on the canvas, in CSS pixels. */
  private readonly picture: CanvasRect

  /** `at` chooses among the cameras of an ArrayCamera. */
  constructor(renderer: PickRenderer, camera: Camera, viewport: CanvasRect | undefined, at: CanvasPoint) {
    const canvas = renderer.domElement
    this.size = renderer.getSize(new Vector2())
    this.pixelRatio = renderer.getPixelRatio()
    this.logDepth = (renderer.capabilities ?? renderer).logarithmicDepthBuffer ?? false
    this.buffer = new Vector2(canvas.width, canvas.height)
    const unstyled = { x: 0, y: 0, width: this.size.x, height: this.size.y }
    this.picture = pictureRectOf(canvas as HTMLCanvasElement) ?? unstyled

    const { x, y } = this.pixelAt(at)
    const isFromTop = 'isWebGPURenderer' in renderer
    const areaOf = ({ viewport: own }: Camera): Vector4 | undefined =>
      own && isFromTop ? this.fromTop(own) : own
    const holdsPixel = (v?: Vector4): boolean => !!v && x >= v.x && x < v.x + v.z && y >= v.y && y < v.y + v.w
    const eye = (camera as ArrayCamera).cameras?.find((each) => holdsPixel(areaOf(each)))
    const area = (eye && areaOf(eye)) ?? this.toViewport(viewport ?? this.picture, isFromTop)
    this.viewport = { x: area.x, y: area.y, width: area.z || 0, height: area.w || 0 }
    this.visible = intersect(this.viewport, { x: 0, y: 0, width: canvas.width, height: canvas.height })

    this.camera = eye ?? camera
    Object.assign(this, opticsOf(freeze(this.camera, renderer.capabilities?.reversedDepthBuffer ?? false)))
  }

  /** Drawing-buffer pixels for each CSS pixel. */
  get density(): number {
    return this.buffer.x / this.picture.width
  }

  get isPerspective(): boolean {
    return this.projection.elements[11] !== 0
  }

  /** Whether three's shaders heed `sizeAttenuation`. They go by this one element of the camera's projection. */
  get attenuatesSizes(): boolean {
    return this.frozen.projectionMatrix.elements[11] === -1
  }

  /** The least z in normalised device coordinates that is drawn. The greatest is 1. */
  get leastClipZ(): number {
    const { reversedDepth, coordinateSystem } = this.frozen
    return !reversedDepth && coordinateSystem === WebGLCoordinateSystem ? -1 : 0
  }

  /** The depths of the near and the far plane, at the centre of the picture. */
  get depthRange(): [near: number, far: number] {
    const [a, b] = [this.leastClipZ, 1].map((z) => -new Vector3(0, 0, z).applyMatrix4(this.unprojection).z)
    return this.frozen.reversedDepth ? [b, a] : [a, b]
  }

  /** The same canvas, seen by the camera with some other matrices. */
  through(matrices: Partial<Pick<Camera, 'matrixWorld' | 'matrixWorldInverse' | 'projectionMatrix'>>): View {
    const optics = opticsOf(freeze(overlay(this.frozen, matrices), false))
    return Object.assign(Object.create(View.prototype) as View, this, optics)
  }

  /** The world units that a drawing-buffer pixel spans at a depth. */
  pixelSizeAt(depth: number): number {
    const m = this.projection.elements
    return (2 * Math.abs(m[15] - m[11] * depth)) / (Math.hypot(m[1], m[5]) * this.viewport.height)
  }

  /** A CSS point in drawing-buffer coordinates, not rounded. */
  toBuffer({ x, y }: CanvasPoint): Vector2 {
    const { buffer, picture } = this
    const down = ((y - picture.y) * buffer.y) / picture.height
    return new Vector2(((x - picture.x) * buffer.x) / picture.width, buffer.y - down)
  }

  /** The drawing-buffer pixel that holds a CSS point. */
  pixelAt(point: CanvasPoint): Vector2 {
    const { x, y } = this.toBuffer(point)
    return new Vector2(Math.floor(x), Math.ceil(y) - 1)
  }

  /** In view space: where the ray through a pixel's centre reaches `depth`. */
  viewPoint(x: number, y: number, depth: number): Vector3 {
    const [u, v] = [this.ndcX(x + 0.5), this.ndcY(y + 0.5)]
    // Both lie between the near and far planes under every depth convention.
    const a = new Vector3(u, v, 0.2).applyMatrix4(this.unprojection)
    const b = new Vector3(u, v, 0.8).applyMatrix4(this.unprojection)
    return a.lerp(b, (depth + a.z) / (a.z - b.z))
  }

  /** In world space. It starts on the camera's plane, as three's Raycaster does. */
  ray(x: number, y: number): Ray {
    const origin = this.viewPoint(x, y, 0)
    return new Ray(origin, this.viewPoint(x, y, 1).sub(origin)).applyMatrix4(this.toWorld)
  }

  /** The depth of a world point. */
  depthOf({ x, y, z }: Vector3): number {
    const m = this.toView.elements
    return -(m[2] * x + m[6] * y + m[10] * z + m[14])
  }

  /** Moves a world point to drawing-buffer coordinates. */
  project(point: Vector3): Vector3 {
    const { x, y, width, height } = this.viewport
    point.applyMatrix4(this.viewProjection)
    return point.set(x + ((point.x + 1) / 2) * width, y + ((point.y + 1) / 2) * height, point.z)
  }

  /** What can reach `rect` if it is drawn up to `margin` pixels wider than its vertices. */
  frustumOf({ x, y, width, height }: PixelRect, margin: number, deadline?: Deadline): PickFrustum {
    const [left, right] = [this.ndcX(x - margin), this.ndcX(x + width + margin)]
    const [bottom, top] = [this.ndcY(y - margin), this.ndcY(y + height + margin)]
    return new PickFrustum(deadline).setFromClip(this.viewProjection, left, right, bottom, top)
  }

  private ndcX(x: number): number {
    return ((x - this.viewport.x) / this.viewport.width) * 2 - 1
  }

  private ndcY(y: number): number {
    return ((y - this.viewport.y) / this.viewport.height) * 2 - 1
  }

  /** WebGPURenderer counts a viewport from the top, also an ArrayCamera's, scales it and rounds it down. */
  private fromTop(viewport: Vector4): Vector4 {
    const area = viewport.clone().multiplyScalar(this.pixelRatio).addScalar(1e-6).floor()
    return area.setY(this.buffer.y - area.y - area.w)
  }

  /** Rounds as the renderer's `setViewport` does. */
  private toViewport({ x, y, width, height }: CanvasRect, isFromTop: boolean): Vector4 {
    const { size, picture } = this
    const [across, up] = [size.x / picture.width, size.y / picture.height]
    if (isFromTop)
      return this.fromTop(
        new Vector4((x - picture.x) * across, (y - picture.y) * up, width * across, height * up),
      )
    const bottom = picture.y + picture.height - y - height
    return new Vector4((x - picture.x) * across, bottom * up, width * across, height * up)
      .multiplyScalar(this.pixelRatio)
      .round()
  }
}
