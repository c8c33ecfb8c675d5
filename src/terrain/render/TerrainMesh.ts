import { Box3, MathUtils, Matrix4, Mesh, Vector3 } from 'three'
import type { Camera, InstancedBufferGeometry, MeshStandardMaterial, Object3D } from 'three'
import { cellsEastOf, cellsSouthOf, xOf, zOf } from '../ground/Heightfield.ts'
import { PatchSelection } from '../ground/lod.ts'
import { sizeOf, type GridSize } from '../ground/rectangle.ts'
import { isImageOverlay } from '../overlay/Overlay.ts'
import { isPlainColor } from '../rules/factory.ts'
import { TerrainError } from '../TerrainError.ts'
import type { StateListener, TerrainState } from '../TerrainState.ts'
import { createPatchTemplate } from './patchTemplate.ts'
import { Stamp } from './Stamp.ts'
import type { TerrainBackend, TerrainDevice, TerrainShading } from './TerrainBackend.ts'
import type { BakeFrame } from './TerrainBaker.ts'
import { TerrainResources } from './TerrainResources.ts'
import { createUniforms } from './uniforms.ts'

/** A shadow map's texels are blurred anyway, so its patches may be half as exact. */
const SHADOW_DETAIL = 0.5

/**
 * A frame bakes as many texels as it has pixels, within these bounds. A texel costs less than a pixel of ground,
 * on any GPU, so that needs no timing to stay near the cost of an idle frame.
 */
const BAKE_BUDGET = { min: 2 ** 17, max: 2 ** 20 }

/** Sizes of tile are chosen as for a view this many pixels high, so ground looks the same at any resolution. */
const NOMINAL_HEIGHT = 720

/** The settings that the user makes on the terrain, and three reads on its mesh. */
const FORWARDED = ['castShadow', 'receiveShadow', 'layers', 'renderOrder', 'frustumCulled']

const toLocal = /* @__PURE__ */ new Matrix4()
const eye = /* @__PURE__ */ new Vector3()

/** Draws a terrain in one call, choosing its patches anew for each camera and each shadow. */
export class TerrainMesh {
  readonly mesh: Mesh<InstancedBufferGeometry, MeshStandardMaterial>
  readonly bounds = new Box3()
  /** That of the last pick. */
  pickCamera: Camera | undefined
  /** Of the last picture or pick, in CSS pixels; 0 before the first. */
  viewHeight = 0
  readonly #state: TerrainState
  readonly #backend: TerrainBackend
  readonly #listener: StateListener
  readonly #uniforms = createUniforms()
  readonly #shading: TerrainShading
  readonly #selectionInputs = new Stamp()
  readonly #refusal = new Stamp()
  readonly #frame: BakeFrame = { budget: 0, focus: { u: 0, v: 0 } }
  #selection: PatchSelection | undefined
  /** Made on the first draw. */
  #resources: TerrainResources | undefined
  /** The one that last drew the picture. */
  #device: TerrainDevice | undefined
  #isBaking = false
  #pictures = 0
  #wantsFrame = false

  /** `whole` is the object that the user holds. */
  constructor(whole: Object3D, state: TerrainState, backend: TerrainBackend, listener: StateListener) {
    this.#state = state
    this.#backend = backend
    this.#listener = listener
    const template = createPatchTemplate(this.bounds, state.model.tile !== undefined)
    const mesh = new Mesh<InstancedBufferGeometry, MeshStandardMaterial>(template)
    this.mesh = mesh
    for (const name of FORWARDED) {
      Object.defineProperty(mesh, name, {
        get: () => Reflect.get(whole, name),
        set(value) {
          Reflect.set(whole, name, value)
        },
      })
    }
    mesh.raycast = () => undefined
    // Precise bounding boxes, such as drei's <Center> takes, are made from these.
    mesh.getVertexPosition = (index, target) => {
      const { min, max } = this.bounds
      return target.set(index & 1 ? max.x : min.x, index & 2 ? max.y : min.y, index & 4 ? max.z : min.z)
    }
    this.#shading = backend.createShading(mesh, this.#uniforms, {
      preparePicture: (device, camera) => this.#preparePicture(device, camera),
      prepareShadow: (device, camera, isShaded) => {
        if (this.#prepare(device, camera, SHADOW_DETAIL) && isShaded) this.#bake(device)
      },
      preparePick: (device) => void this.#upload(device),
      failed: (error) => listener.failed(error),
      changed: () => listener.changed(),
    })
    mesh.material = this.#shading.material
    this.sync()
  }

  /** Catches up with the terrain after an update, as far as that needs no renderer. */
  sync(): void {
    const { borderRadius, options, palette } = this.#state.model
    this.#shading.setShader(options.shader ?? undefined, palette.ids)
    const overlays = options.overlays ?? []
    const images = overlays.filter(isImageOverlay).length
    this.#shading.setFeatures({
      plain: palette.textures.every(isPlainColor),
      borders: borderRadius > 0,
      debug: options.debug ?? undefined,
      images,
      shapes: overlays.length > images,
      contours: Boolean(options.contours),
    })
    this.fitBounds()
  }

  /** three culls by the bounds before any hook is called, so they have to follow each edit at once. */
  fitBounds(): void {
    const { field } = this.#state.ground.grids
    this.bounds.min.set(xOf(field, 0), field.min - this.#skirtDepth, zOf(field, 0))
    this.bounds.max.set(xOf(field, field.width - 1), field.max, zOf(field, field.height - 1))
    const { boundingSphere } = this.mesh.geometry
    if (boundingSphere) this.bounds.getBoundingSphere(boundingSphere)
  }

  /** The patches, of those that `camera` shows, that a pick can touch. */
  cull(touches: (box: Box3) => boolean, camera: Camera, height: number): number[] | false {
    const selection = this.#select(camera, height)
    this.pickCamera = camera
    this.viewHeight = height / (this.#device?.pixelRatio ?? 1)
    if (!touches(this.bounds)) return false
    const patches = Array.from({ length: selection.count }, (_, index) => index)
    const touched = patches.filter((index) => touches(selection.boundsOf(index)))
    return touched.length > 0 && touched
  }

  /** Bakes what is stale for the last renderer, at a frame's pace, whether or not the app draws any. */
  async finishBaking(): Promise<void> {
    let hasWaited = false
    for (let seen = this.#pictures; this.#device && !this.#device.isLost;) {
      const device = this.#device
      if (seen === this.#pictures) device.betweenFrames(() => this.#upload(device) && this.#bake(device))
      if (!this.#isBaking) break
      seen = this.#pictures
      hasWaited = true
      await new Promise(requestAnimationFrame)
    }
    if (hasWaited) this.#listener.changed()
  }

  /** Between frames, does what a small terrain's next picture on this renderer would have to do first. */
  bakeAhead(renderer: object): void {
    const device = this.#shading.deviceFor(renderer)
    if (device && !device.isLost) device.betweenFrames(() => this.#upload(device) && this.#bake(device))
  }

  /** Whatever is drawn after this is uploaded and baked again. */
  dispose(): void {
    this.mesh.geometry.dispose()
    this.#shading.dispose()
    this.#resources?.dispose()
    this.#resources = this.#device = undefined
    this.#isBaking = false
  }

  get #skirtDepth(): number {
    const skirts = this.#state.model.tile?.skirts
    return skirts ? Math.max(skirts.x, skirts.y, skirts.z, skirts.w) : 0
  }

  #select(camera: Camera, height: number): PatchSelection {
    const { ground, model } = this.#state
    const { field, quadtree } = model.tile?.drawn ?? ground.grids
    if (this.#selectionInputs.renew(field, quadtree) || !this.#selection) {
      this.#selection = new PatchSelection(field, quadtree, this.#uniforms.terrainPatches.value)
    }
    ground.measure()
    this.#selection.skirtDepth = this.#skirtDepth
    this.#selection.select(camera, this.mesh.matrixWorld, height)
    this.mesh.geometry.instanceCount = this.#selection.count
    return this.#selection
  }

  /** Returns whether the device can draw the terrain. */
  #upload(device: TerrainDevice): boolean {
    this.#resources ??= new TerrainResources(this.#state, this.#backend, this.#uniforms)
    if (this.#resources.upload(device)) return true
    this.mesh.geometry.instanceCount = 0
    const { width, height } = this.#state.ground.grids.field
    if (this.#refusal.renew(width, height)) {
      const message = `The heightmap is ${width}×${height}, and this device's textures are up to ${device.maxTextureSize} a side.`
      this.#listener.failed(new TerrainError('too-large', `${message} Resample or split it.`))
    }
    return false
  }

  #prepare(device: TerrainDevice, camera: Camera, detail: number): boolean {
    this.#select(camera, device.viewportSize().height * detail)
    const canDraw = this.#upload(device)
    const { tile } = this.#state.model
    if (tile && detail === SHADOW_DETAIL) this.#uniforms.terrainSkirts.value.copy(tile.shadowSkirts)
    return canDraw
  }

  #preparePicture(device: TerrainDevice, camera: Camera): void {
    if (!this.#prepare(device, camera, 1)) return
    const { field } = this.#state.ground.grids
    const { focus } = this.#frame
    eye.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(toLocal.copy(this.mesh.matrixWorld).invert())
    const viewport = device.viewportSize()
    this.#showView(camera, viewport)
    focus.u = MathUtils.clamp(cellsEastOf(field, eye.x) / (field.width - 1) || 0, 0, 1)
    focus.v = MathUtils.clamp(cellsSouthOf(field, eye.z) / (field.height - 1) || 0, 0, 1)
    this.#frame.budget = MathUtils.clamp(sizeOf(viewport), BAKE_BUDGET.min, BAKE_BUDGET.max)
    this.#device = device
    this.viewHeight = viewport.height / device.pixelRatio
    this.#pictures++
    // three culls by a sphere, so it also hands over tiles of which nothing shows.
    if (this.#state.model.tile && this.mesh.geometry.instanceCount === 0) return
    this.#bake(device)
    if (this.#isBaking) this.#askForFrame()
  }

  /** `eye` and `toLocal` must be set. */
  #showView({ projectionMatrix, matrixWorldInverse }: Camera, viewport: GridSize): void {
    const { elements } = projectionMatrix
    const toScreen = this.#uniforms.terrainToScreen.value.makeScale(
      viewport.width / 2,
      viewport.height / 2,
      1,
    )
    toScreen.multiply(projectionMatrix).multiply(matrixWorldInverse).multiply(this.mesh.matrixWorld)
    const width = 2 / (NOMINAL_HEIGHT * Math.hypot(elements[1], elements[5], elements[9]))
    const isOrthographic = elements[11] === 0 && elements[15] === 1
    this.#uniforms.terrainEye.value.copy(eye)
    if (isOrthographic) this.#uniforms.terrainPixelWidth.value.set(width * toLocal.getMaxScaleOnAxis(), 0)
    else this.#uniforms.terrainPixelWidth.value.set(0, width)
  }

  #bake(device: TerrainDevice): void {
    this.#isBaking = this.#resources?.bake(device, this.#frame) === false
  }

  /** Not from within this frame, since a listener may draw. */
  #askForFrame(): void {
    if (this.#wantsFrame) return
    this.#wantsFrame = true
    requestAnimationFrame(() => {
      this.#wantsFrame = false
      if (this.#isBaking) this.#listener.changed()
    })
  }
}
