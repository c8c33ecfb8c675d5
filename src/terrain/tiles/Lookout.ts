import { Box3, BufferAttribute, BufferGeometry, Frustum, Matrix4, Mesh, MeshBasicMaterial } from 'three'
import { Vector2, Vector3, WebGLCoordinateSystem } from 'three'
import type { Camera, Object3D } from 'three'
import { setPart } from '../../units/part.ts'

/** A camera that has not drawn for this many milliseconds, while another has, no longer counts. */
const VIEW_LIFE_MS = 500
const MAX_VIEWS = 8

/** Short of the far plane, which may be infinitely far. */
const ALMOST_FAR = 1e-12

/** What both of three's renderers have. */
interface AnyRenderer {
  getRenderTarget(): { height: number } | null
  getPixelRatio(): number
  getSize(target: Vector2): Vector2
}

const toClip = /* @__PURE__ */ new Matrix4()
const size = /* @__PURE__ */ new Vector2()

/** What one camera saw of the terrain, in the terrain's local space. */
export class View {
  readonly toClip: Matrix4
  readonly height: number
  readonly frustum: Frustum
  /** The four edges of the frustum, each from its near end to its far one. */
  readonly edges: [near: Vector3, far: Vector3][]
  /** The middle of the near plane. */
  readonly eye: Vector3
  drawnAt = 0
  /** Pixels that a unit covers at a clip w of 1. */
  readonly #magnification: number

  constructor(camera: Camera, localToClip: Matrix4, height: number) {
    const { coordinateSystem, reversedDepth } = camera
    this.toClip = localToClip.clone()
    this.height = height
    this.frustum = new Frustum().setFromProjectionMatrix(localToClip, coordinateSystem, reversedDepth)
    const fromClip = localToClip.clone().invert()
    const lowest = coordinateSystem === WebGLCoordinateSystem ? -1 : 0
    const [near, far] = reversedDepth ? [1, ALMOST_FAR] : [lowest, 1 - ALMOST_FAR]
    const unproject = (corner: number, depth: number): Vector3 =>
      new Vector3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, depth).applyMatrix4(fromClip)
    this.edges = [0, 1, 2, 3].map((corner) => [unproject(corner, near), unproject(corner, far)])
    this.eye = new Vector3(0, 0, near).applyMatrix4(fromClip)
    const { 1: fromX, 5: fromY, 9: fromZ } = localToClip.elements
    this.#magnification = (Math.hypot(fromX, fromY, fromZ) * height) / 2
  }

  /** The most pixels that a unit within the box covers; 0 if the box is out of view. */
  pixelsPerUnit(box: Box3): number {
    if (!this.frustum.intersectsBox(box)) return 0
    const { 3: x, 7: y, 11: z } = this.toClip.elements
    // Distance serves rather than depth, so that turning the camera changes no tile's detail.
    const depthPerUnit = Math.hypot(x, y, z)
    const w = depthPerUnit === 0 ? this.toClip.elements[15] : depthPerUnit * box.distanceToPoint(this.eye)
    return this.#magnification / w
  }

  /** Bounds what it can see of ground that lies above `floor`. */
  footprint(floor: number): Box3 {
    const looksDown = this.edges.every(([near, far]) => near.y > floor && far.y < floor)
    const ends = this.edges.flatMap(([near, far]) => [
      near,
      looksDown ? near.clone().lerp(far, (near.y - floor) / (near.y - far.y)) : far,
    ])
    return new Box3().setFromPoints(ends)
  }
}

/** Learns which cameras draw a terrain, through a mesh that draws nothing. */
export class Lookout {
  readonly mesh: Mesh<BufferGeometry, MeshBasicMaterial>
  /** The one that last drew the terrain. */
  renderer: object | undefined
  readonly #views = new Map<Camera, View>()
  readonly #onMove: () => void

  /** `onMove` is called in the middle of a frame whose views are not those of the last. */
  constructor(whole: Object3D, onMove: () => void) {
    this.#onMove = onMove
    // WebGPURenderer warns of a geometry with no positions. Both renderers skip a draw whose count is below 0.
    const geometry = new BufferGeometry().setAttribute(
      'position',
      new BufferAttribute(new Float32Array(3), 3),
    )
    geometry.setDrawRange(0, -1)
    geometry.boundingBox = new Box3()
    this.mesh = new Mesh(geometry, new MeshBasicMaterial({ colorWrite: false, depthWrite: false }))
    Object.assign(this.mesh, { frustumCulled: false, raycast: () => undefined })
    Object.defineProperty(this.mesh, 'layers', { get: () => whole.layers })
    this.mesh.onBeforeRender = (renderer, _scene, camera) => this.#note(renderer, camera)
    setPart(this.mesh, { whole, cull: () => false, describe: () => undefined })
  }

  get views(): View[] {
    return [...this.#views.values()]
  }

  dispose(): void {
    this.#views.clear()
    this.renderer = undefined
    this.mesh.geometry.dispose()
    this.mesh.material.dispose()
  }

  #note(renderer: AnyRenderer, camera: Camera): void {
    this.renderer = renderer
    const target = renderer.getRenderTarget()
    const height = target ? target.height / renderer.getPixelRatio() : renderer.getSize(size).y
    toClip
      .multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse)
      .multiply(this.mesh.matrixWorld)
    const now = performance.now()
    const known = this.#views.get(camera)
    // One camera may also draw smaller passes, such as a depth or a reflection, in the same frame.
    const isSame = known?.toClip.equals(toClip) && known.height >= height
    const view = known && isSame ? known : new View(camera, toClip, height)
    view.drawnAt = now
    this.#views.delete(camera)
    this.#views.set(camera, view)
    const count = this.#views.size
    for (const [other, { drawnAt }] of this.#views)
      if (now - drawnAt > VIEW_LIFE_MS || this.#views.size > MAX_VIEWS) this.#views.delete(other)
    if (!isSame || this.#views.size !== count) this.#onMove()
  }
}
