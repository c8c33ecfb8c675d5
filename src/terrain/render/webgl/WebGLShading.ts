import { MeshDepthMaterial, MeshDistanceMaterial } from 'three'
import type {
  GeometryGroup,
  InstancedBufferGeometry,
  Material,
  Mesh,
  MeshStandardMaterial,
  WebGLRenderer,
} from 'three'
import { compiledState } from '../../../webgl/threeInternals.ts'
import { DEBUG_VIEWS } from '../../options.ts'
import { sameContent } from '../../sameContent.ts'
import type { TerrainShader, TerrainShaderGLSL } from '../../shader.ts'
import { TerrainError } from '../../TerrainError.ts'
import type { ShaderFeatures, ShadingHost, TerrainShading } from '../TerrainBackend.ts'
import type { Uniforms } from '../uniforms.ts'
import { createRefusal } from '../wrongRenderer.ts'
import { createPictureMaterial, castShadowWith } from './materials.ts'
import { Passes } from './passes.ts'
import { StandIns } from './StandIns.ts'
import { UserShader } from './UserShader.ts'
import { WebGLDevice } from './WebGLDevice.ts'

const WRONG_RENDERER =
  "This terrain needs WebGLRenderer. For WebGPURenderer, import it from 'pickable-scene/webgpu' or 'pickable-scene/webgpu/core'."

const isWebGLRenderer = (renderer: object): boolean => 'isWebGLRenderer' in renderer

function setDefines(material: Material, features: Partial<ShaderFeatures>): void {
  const { plain, borders, debug, images, shapes, contours } = features
  const others = Object.entries(material.defines ?? {}).filter(([name]) => !name.startsWith('TERRAIN_'))
  const defines = {
    ...Object.fromEntries(others),
    ...(plain && { TERRAIN_PLAIN: '' }),
    ...(borders && { TERRAIN_BORDERS: '' }),
    ...(debug && { TERRAIN_DEBUG: DEBUG_VIEWS.indexOf(debug) }),
    ...((images || shapes) && { TERRAIN_IMAGES: images }),
    ...(shapes && { TERRAIN_SHAPES: '' }),
    ...(contours && { TERRAIN_CONTOURS: '' }),
  }
  if (sameContent(defines, material.defines ?? {})) return
  material.defines = defines
  material.needsUpdate = true
}

/** three's own materials, so lights, shadows, fog and environment maps work as on any mesh. */
export class WebGLShading implements TerrainShading {
  readonly material: MeshStandardMaterial
  readonly #shadowMaterials: Material[]
  readonly #passes: Passes
  readonly #standIns: StandIns
  readonly #user: UserShader
  /** The last program that was found not to link. */
  #broken: object | undefined
  /** By `renderer.capabilities`. */
  readonly #devices = new WeakMap<object, WebGLDevice>()

  constructor(mesh: Mesh, uniforms: Uniforms, host: ShadingHost) {
    const failed = host.failed.bind(host)
    this.#user = new UserShader(failed)
    const patching = { uniforms, failed, user: this.#user }
    this.material = createPictureMaterial(patching, (renderer) => host.preparePick(this.#deviceOf(renderer)))
    this.#passes = new Passes(uniforms)
    this.#standIns = new StandIns(patching)
    mesh.customDepthMaterial = castShadowWith(new MeshDepthMaterial(), patching)
    mesh.customDistanceMaterial = castShadowWith(new MeshDistanceMaterial(), patching)
    this.#shadowMaterials = [mesh.customDepthMaterial, mesh.customDistanceMaterial]
    const refuse = createRefusal(mesh, host, WRONG_RENDERER)
    mesh.onBeforeShadow = (renderer, _object, _camera, shadowCamera) => {
      if (!isWebGLRenderer(renderer)) return refuse(renderer)
      host.prepareShadow(this.#deviceOf(renderer), shadowCamera, this.#user.discards)
    }

    // Given another's material, such as `scene.overrideMaterial`, three draws no patch, and then its stand-in draws all.
    const geometry = mesh.geometry as InstancedBufferGeometry
    let patches = 0
    mesh.onBeforeRender = (renderer, _scene, camera, _geometry, material) => {
      if (!isWebGLRenderer(renderer)) return refuse(renderer)
      host.preparePicture(this.#deviceOf(renderer), camera)
      patches = geometry.instanceCount
      if (material !== this.material) geometry.instanceCount = 0
    }
    mesh.onAfterRender = (renderer, scene, camera, _geometry, material, group) => {
      if (!isWebGLRenderer(renderer)) return
      if (material === this.material) return this.#checkLink(renderer, host)
      geometry.instanceCount = patches
      renderer.renderBufferDirect(
        camera,
        scene,
        geometry,
        this.#standIns.of(material),
        mesh,
        group as unknown as GeometryGroup,
      )
    }
  }

  setFeatures(features: ShaderFeatures): void {
    const { detail, overview } = this.#passes.materials
    setDefines(this.material, features)
    for (const material of this.#shadowMaterials) setDefines(material, this.#user.discards ? features : {})
    setDefines(detail, { borders: features.borders, debug: features.debug })
    setDefines(overview, { plain: features.plain, borders: features.borders })
  }

  setShader(shader: TerrainShader | undefined, textureIds: ReadonlyMap<string, number>): void {
    if (!this.#user.set(shader as TerrainShaderGLSL | undefined, textureIds)) return
    // three keeps a material's earlier programs, but only its latest uniforms. So those programs have to go.
    for (const material of [this.material, ...this.#shadowMaterials]) {
      material.dispose()
      material.needsUpdate = true
    }
    this.#standIns.dispose()
  }

  deviceFor(renderer: object): WebGLDevice | undefined {
    return isWebGLRenderer(renderer) ? this.#deviceOf(renderer as WebGLRenderer) : undefined
  }

  dispose(): void {
    for (const owned of [this.material, ...this.#shadowMaterials, this.#passes, this.#standIns])
      owned.dispose()
  }

  /** A shader that compiles alone may yet ask too much of the device, such as too many textures. */
  #checkLink(renderer: WebGLRenderer, host: ShadingHost): void {
    const diagnostics = compiledState(renderer, this.material).currentProgram?.diagnostics
    if (diagnostics?.runnable !== false || diagnostics === this.#broken) return
    this.#broken = diagnostics
    const log = `${diagnostics.programLog}\n${diagnostics.fragmentShader.log}`.trim()
    host.failed(new TerrainError('shader-failed', `The terrain's shader does not link:\n${log}`))
  }

  #deviceOf(renderer: WebGLRenderer): WebGLDevice {
    const device = this.#devices.get(renderer.capabilities) ?? new WebGLDevice(renderer, this.#passes)
    this.#devices.set(renderer.capabilities, device)
    return device
  }
}
