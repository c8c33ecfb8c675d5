import {
  Box3,
  Float32BufferAttribute,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  Sphere,
  Vector4,
} from 'three'
import type { Camera, MeshStandardMaterial, Object3D, WebGLRenderer } from 'three'
import { MAX_PATCHES, PatchSelection, patchIndexes } from '../ground/lod.ts'
import { PATCH_CELLS } from '../ground/quadtree.ts'
import type { Model } from '../model.ts'
import { TerrainError } from '../TerrainError.ts'
import { Bakery } from './Bakery.ts'
import { createMaterials, setDefines } from './materials.ts'
import { Tables } from './Tables.ts'
import { createUniforms } from './uniforms.ts'

/** A shadow map's texels are blurred anyway, so its patches may be half as exact. */
const SHADOW_DETAIL = 0.5

/** One patch, in vertex numbers. The shader places an instance of it for each patch in view. */
function createTemplate(bounds: Box3): InstancedBufferGeometry {
  const stride = PATCH_CELLS + 1
  const vertices = Array.from({ length: stride * stride }, (_, i) => [i % stride, 0, Math.floor(i / stride)])
  const geometry = new InstancedBufferGeometry()
  geometry.setIndex(patchIndexes())
  geometry.setAttribute('position', new Float32BufferAttribute(vertices.flat(), 3))
  // Without normals, three shades flat.
  geometry.setAttribute(
    'normal',
    new Float32BufferAttribute(
      vertices.flatMap(() => [0, 1, 0]),
      3,
    ),
  )
  const numbers = Float32Array.from({ length: MAX_PATCHES }, (_, i) => i)
  geometry.setAttribute('patchIndex', new InstancedBufferAttribute(numbers, 1))
  geometry.instanceCount = 0
  geometry.boundingBox = bounds
  geometry.boundingSphere = new Sphere()
  geometry.computeBoundingBox = geometry.computeBoundingSphere = () => undefined
  return geometry
}

/** Draws a terrain's model in one call, choosing its patches anew for each camera and each shadow. */
export class Surface {
  readonly mesh: Mesh<InstancedBufferGeometry, MeshStandardMaterial>
  readonly bounds = new Box3()
  readonly #uniforms = createUniforms()
  readonly #materials = createMaterials(this.#uniforms)
  readonly #tables = new Tables(this.#uniforms)
  readonly #bakery = new Bakery(this.#uniforms)
  readonly #viewport = new Vector4()
  readonly #current: () => Model
  readonly #report: (error: TerrainError) => void
  #model?: Model
  #selection?: PatchSelection
  #refused?: Model['field']

  /** `whole` is the object that the user holds, whose shadow, layer and order settings apply. */
  constructor(whole: Object3D, current: () => Model, report: (error: TerrainError) => void) {
    this.#current = current
    this.#report = report
    const mesh = new Mesh(createTemplate(this.bounds), this.#materials.picture)
    this.mesh = mesh
    mesh.customDepthMaterial = this.#materials.depth
    mesh.customDistanceMaterial = this.#materials.distance
    for (const name of ['castShadow', 'receiveShadow', 'layers', 'renderOrder', 'frustumCulled']) {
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
    mesh.onBeforeRender = (renderer, _scene, camera) => {
      if (this.#prepare(renderer, camera, 1)) this.#bakery.bake(renderer, current())
    }
    mesh.onBeforeShadow = (renderer, _object, _camera, shadowCamera) => {
      this.#prepare(renderer, shadowCamera, SHADOW_DETAIL)
      // three 0.180 draws a lamp's six sides with one camera and target, and would upload only the first's patches.
      renderer.state.useProgram(null as never)
    }
    this.sync()
  }

  /** Catches up with the terrain's model, as far as that needs no renderer. */
  sync(): PatchSelection {
    const model = this.#current()
    if (this.#selection && model === this.#model) return this.#selection
    const { field, quadtree } = model
    if (!this.#selection || field !== this.#model?.field) {
      this.#selection = new PatchSelection(field, quadtree, this.#uniforms.terrainPatches.value)
      const [east, south] = [((field.width - 1) * field.cellX) / 2, ((field.height - 1) * field.cellZ) / 2]
      this.bounds.min.set(-east, field.min, -south)
      this.bounds.max.set(east, field.max, south)
      this.mesh.geometry.boundingSphere = this.bounds.getBoundingSphere(new Sphere())
    }
    this.#model = model
    this.#tables.show(model)
    for (const material of Object.values(this.#materials)) setDefines(material, model)
    return this.#selection
  }

  /** The patches, of those that `camera` shows, that a pick can touch. */
  cull(touches: (box: Box3) => boolean, camera: Camera, height: number): number[] | false {
    if (this.#refused === this.#current().field || !touches(this.bounds)) return false
    const selection = this.#select(camera, height)
    const patches = Array.from({ length: selection.count }, (_, index) => index)
    const touched = patches.filter((index) => touches(selection.boundsOf(index)))
    return touched.length > 0 && touched
  }

  /** Whatever is drawn after this is uploaded and baked again. */
  dispose(): void {
    this.mesh.geometry.dispose()
    for (const material of Object.values(this.#materials)) material.dispose()
    this.#tables.dispose()
    this.#bakery.dispose()
  }

  #select(camera: Camera, height: number): PatchSelection {
    const selection = this.sync()
    selection.select(camera, this.mesh.matrixWorld, height)
    this.mesh.geometry.instanceCount = selection.count
    return selection
  }

  /** Returns whether the device can draw the terrain. Throwing in mid-frame would corrupt the renderer's state. */
  #prepare(renderer: WebGLRenderer, camera: Camera, detail: number): boolean {
    const { field } = this.#current()
    const limit = renderer.capabilities.maxTextureSize
    if (field.width <= limit && field.height <= limit) {
      this.#select(camera, renderer.getCurrentViewport(this.#viewport).w * detail)
      return true
    }
    this.mesh.geometry.instanceCount = 0
    // three would still try to upload these.
    this.#uniforms.terrainHeights.value = this.#uniforms.terrainHoles.value = null
    if (this.#refused === field) return false
    this.#refused = field
    const message = `The heightmap is ${field.width}×${field.height}, and this device draws up to ${limit} a side.`
    this.#report(new TerrainError('too-large', `${message} Resample or split it.`))
    return false
  }
}
