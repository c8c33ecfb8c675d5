import { Frustum, Matrix4, Ray, Vector2, Vector3, Vector4, WebGLCoordinateSystem } from 'three'
import type { ArrayCamera, Camera, WebGLRenderer } from 'three'
import { Beam } from '../spatial/Beam.ts'
import { reverseDepth } from '../spatial/threeInternals.ts'
import { layoutOf } from './canvas.ts'
import { overlay } from './overlay.ts'
import type { CanvasPoint, CanvasRect } from './Picker.ts'

/** Whole drawing-buffer pixels from the bottom left corner, as in WebGL. */
export interface PixelRect {
  x: number
  y: number
  width: number
  height: number
}

/** What picking needs of a renderer to place a pixel. WebGPURenderer has it too. */
export type Display = Pick<WebGLRenderer, 'getSize' | 'getPixelRatio'> & {
  domElement: HTMLCanvasElement | OffscreenCanvas
  capabilities?: { reversedDepthBuffer?: boolean; logarithmicDepthBuffer?: boolean }
}

export function intersect(a: PixelRect, b: PixelRect): PixelRect {
  const x = Math.max(a.x, b.x)
  const y = Math.max(a.y, b.y)
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x)
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) }
}

/** What it takes to draw through a camera. */
export type Eye = Pick<View, 'camera' | 'frozen' | 'unprojection' | 'viewport' | 'pixelRatio' | 'logDepth'>

/** The camera and the canvas as they stood when a pick was asked for. */
export class View {
  /** The user's own camera. */
  readonly camera: Camera
  /** The camera with matrices that no longer move. */
  readonly frozen: Camera
  readonly viewProjection = new Matrix4()
  /** Not `projectionMatrixInverse`, which a hand-set projection leaves stale. */
  readonly unprojection = new Matrix4()
  /** From view space. Unlike the camera's `matrixWorld`, it leaves out any scale that the renderer ignores. */
  readonly toWorld = new Matrix4()
  readonly frustum = new Frustum()
  /** The rectangle that the camera draws into. */
  readonly viewport: PixelRect
  /** The part of it that lies on the canvas. */
  readonly visible: PixelRect
  /** The renderer's size, in the units of its `setViewport`. */
  readonly size: Vector2
  readonly pixelRatio: number
  readonly logDepth: boolean
  private readonly buffer: Vector2
  private readonly css: Vector2

  /** `at` chooses among the cameras of an ArrayCamera. */
  constructor(display: Display, camera: Camera, viewport: CanvasRect | undefined, at: CanvasPoint) {
    const canvas = display.domElement
    const content = layoutOf(canvas as HTMLCanvasElement)?.content
    this.size = display.getSize(new Vector2())
    this.pixelRatio = display.getPixelRatio()
    this.logDepth = display.capabilities?.logarithmicDepthBuffer ?? false
    this.buffer = new Vector2(canvas.width, canvas.height)
    this.css = content ? new Vector2(content.width, content.height) : this.size

    const { x, y } = this.pixelAt(at)
    const eye = (camera as ArrayCamera).cameras?.find(
      ({ viewport: v }) => v && x >= v.x && x < v.x + v.z && y >= v.y && y < v.y + v.w,
    )
    const area =
      eye?.viewport ?? this.toViewport(viewport ?? { x: 0, y: 0, width: this.css.x, height: this.css.y })
    this.viewport = { x: area.x, y: area.y, width: area.z || 0, height: area.w || 0 }
    this.visible = intersect(this.viewport, { x: 0, y: 0, width: canvas.width, height: canvas.height })

    this.camera = eye ?? camera
    const frozen = overlay(this.camera, {
      matrixWorldAutoUpdate: false,
      matrixWorld: this.camera.matrixWorld.clone(),
      matrixWorldInverse: this.camera.matrixWorldInverse.clone(),
      projectionMatrix: this.camera.projectionMatrix.clone(),
      projectionMatrixInverse: this.unprojection,
    })
    if (display.capabilities?.reversedDepthBuffer && !frozen.reversedDepth) reverseDepth(frozen)
    this.frozen = frozen
    this.unprojection.copy(frozen.projectionMatrix).invert()
    this.toWorld.copy(frozen.matrixWorldInverse).invert()
    this.viewProjection.multiplyMatrices(frozen.projectionMatrix, frozen.matrixWorldInverse)
    this.frustum.setFromProjectionMatrix(this.viewProjection, frozen.coordinateSystem, frozen.reversedDepth)
  }

  /** Drawing-buffer pixels for each CSS pixel. */
  get density(): number {
    return this.buffer.x / this.css.x
  }

  get isPerspective(): boolean {
    return this.frozen.projectionMatrix.elements[11] !== 0
  }

  /** A CSS point in drawing-buffer coordinates, not rounded. */
  toBuffer({ x, y }: CanvasPoint): Vector2 {
    const { buffer, css } = this
    return new Vector2((x * buffer.x) / css.x, buffer.y - (y * buffer.y) / css.y)
  }

  /** The drawing-buffer pixel that holds a CSS point. */
  pixelAt(point: CanvasPoint): Vector2 {
    const { x, y } = this.toBuffer(point)
    return new Vector2(Math.floor(x), Math.ceil(y) - 1)
  }

  /** In view space: where the ray through a pixel's centre lies `depth` in front of the camera's plane. */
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

  /** A world point's distance in front of the camera's plane. */
  depthOf({ x, y, z }: Vector3): number {
    const m = this.frozen.matrixWorldInverse.elements
    return -(m[2] * x + m[6] * y + m[10] * z + m[14])
  }

  /** The depth of the near plane. */
  get nearDepth(): number {
    const z = this.frozen.reversedDepth ? 1 : this.frozen.coordinateSystem === WebGLCoordinateSystem ? -1 : 0
    return -new Vector3(0, 0, z).applyMatrix4(this.unprojection).z
  }

  /** Moves a world point to drawing-buffer coordinates. */
  project(point: Vector3): Vector3 {
    const { x, y, width, height } = this.viewport
    point.applyMatrix4(this.viewProjection)
    return point.set(x + ((point.x + 1) / 2) * width, y + ((point.y + 1) / 2) * height, point.z)
  }

  /** What can reach `rect` if it is drawn up to `margin` pixels wider than its vertices. */
  beam({ x, y, width, height }: PixelRect, margin: number): Beam {
    const [left, right] = [this.ndcX(x - margin), this.ndcX(x + width + margin)]
    return new Beam().setFromClip(
      this.viewProjection,
      left,
      right,
      this.ndcY(y - margin),
      this.ndcY(y + height + margin),
    )
  }

  private ndcX(x: number): number {
    return ((x - this.viewport.x) / this.viewport.width) * 2 - 1
  }

  private ndcY(y: number): number {
    return ((y - this.viewport.y) / this.viewport.height) * 2 - 1
  }

  /** Rounds as the renderer's `setViewport` does. */
  private toViewport({ x, y, width, height }: CanvasRect): Vector4 {
    const [across, up] = [this.size.x / this.css.x, this.size.y / this.css.y]
    const bottom = this.css.y - y - height
    return new Vector4(x * across, bottom * up, width * across, height * up)
      .multiplyScalar(this.pixelRatio)
      .round()
  }
}
