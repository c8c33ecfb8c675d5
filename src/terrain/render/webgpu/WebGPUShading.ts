import { MeshStandardMaterial } from 'three'
import type { Camera, InstancedBufferGeometry, Material, Mesh, Scene } from 'three'
import type { Node, Renderer } from 'three/webgpu'
import type { TerrainShader, TerrainShaderTSL } from '../../shader.ts'
import { TerrainError } from '../../TerrainError.ts'
import { Stamp } from '../Stamp.ts'
import type { ShaderFeatures, ShadingHost, TerrainShading } from '../TerrainBackend.ts'
import type { Uniforms } from '../uniforms.ts'
import { createRefusal } from '../wrongRenderer.ts'
import { drawnTerrains, shaderFaults, type DrawnTerrain } from './drawnTerrains.ts'
import { Passes } from './Passes.ts'
import { compileErrorsOf, isShadowMaterial } from './threeInternals.ts'
import { holdInputs, showInputs } from './tsl/inputs.ts'
import { cutOutput, groundNodes, groundContext, maskNodeFor } from './tsl/material.ts'
import { WebGPUDevice } from './WebGPUDevice.ts'

type WithNodes = Material & Partial<Record<'maskNode' | 'outputNode' | 'contextNode', Node | null>>

const WRONG_RENDERER =
  "This terrain needs WebGPURenderer. For WebGLRenderer, import it from 'pickable-scene' or 'pickable-scene/core'."

/** three's own material with the ground's nodes, so lights, shadows, fog and environment maps work as on any mesh. */
export class WebGPUShading implements TerrainShading, DrawnTerrain {
  readonly material: MeshStandardMaterial & WithNodes = Object.assign(
    new MeshStandardMaterial({ name: 'SplatTerrain' }),
    groundNodes,
  )
  textureIds: ReadonlyMap<string, number> = new Map()
  readonly #mesh: Mesh
  readonly #uniforms: Uniforms
  readonly #host: ShadingHost
  readonly #passes: Passes
  readonly #devices = new WeakMap<Renderer, WebGPUDevice>()
  /** For each draw that is under way, what ends it. three draws shadows in the middle of the first draw that needs them. */
  readonly #openDraws: (() => void)[] = []
  readonly #compiled = new Stamp()
  #releaseInputs: (() => void) | undefined
  #isInShadow = false
  #option: TerrainShaderTSL | undefined
  /** The option, unless it has failed. */
  #shader: TerrainShaderTSL | undefined

  constructor(mesh: Mesh, uniforms: Uniforms, host: ShadingHost) {
    this.#mesh = mesh
    this.#uniforms = uniforms
    this.#host = host
    this.#passes = new Passes(uniforms)
    drawnTerrains.set(mesh, this)
    const refuse = createRefusal(mesh, host, WRONG_RENDERER)
    mesh.onBeforeRender = (renderer: object, scene, camera) => {
      if ('isRenderer' in renderer) this.#open(renderer as Renderer, scene, camera)
      else refuse(renderer)
    }
    mesh.onAfterRender = () => this.#openDraws.pop()?.()
  }

  setFeatures(features: ShaderFeatures): void {
    this.#passes.features = features
    this.#showMask()
  }

  setShader(shader: TerrainShader | undefined, textureIds: ReadonlyMap<string, number>): void {
    this.textureIds = textureIds
    if (shader === this.#option) return
    this.#shader = this.#option = shader as TerrainShaderTSL | undefined
    this.#showMask()
  }

  beforeDraw(renderer: Renderer | null): void {
    // A shadow has set skirts of its own. Any other draw resets them, since a shadow may have been drawn meanwhile.
    if (renderer && !this.#isInShadow) this.#host.preparePick(this.#deviceOf(renderer))
    showInputs(this.#uniforms)
  }

  deviceFor(renderer: object): WebGPUDevice | undefined {
    return 'isRenderer' in renderer ? this.#deviceOf(renderer as Renderer) : undefined
  }

  dispose(): void {
    this.material.dispose()
    this.#passes.dispose()
    this.#releaseInputs?.()
    this.#releaseInputs = undefined
  }

  get #geometry(): InstancedBufferGeometry {
    return this.#mesh.geometry as InstancedBufferGeometry
  }

  #open(renderer: Renderer, scene: Scene, camera: Camera): void {
    const device = this.#deviceOf(renderer)
    const override: WithNodes | null = this.material.allowOverride ? scene.overrideMaterial : null
    const isShadow = isShadowMaterial(override)
    const resume = this.#openDraws.length > 0 ? this.#keepPatches() : undefined
    this.#isInShadow = isShadow
    if (isShadow) this.#host.prepareShadow(device, camera, this.#shader !== undefined)
    else this.#host.preparePicture(device, camera)
    const giveBack = override && this.#lendNodes(override, isShadow)
    this.#openDraws.push(() => {
      this.#isInShadow = false
      resume?.()
      giveBack?.()
      if (!override) this.#checkShader(renderer)
    })
  }

  /** Returns what brings back the patches that are chosen now. */
  #keepPatches(): () => void {
    const patches = this.#uniforms.terrainPatches.value
    const [kept, count] = [patches.slice(), this.#geometry.instanceCount]
    return () => {
      patches.set(kept)
      this.#geometry.instanceCount = count
    }
  }

  /** three lends another's material the terrain's vertices, but not its context, and only a shadow's its holes. */
  #lendNodes(material: WithNodes, isShadow: boolean): () => void {
    const { outputNode = null, contextNode = null } = material
    const mask = (this.#shader && this.material.maskNode) ?? undefined
    material.contextNode ??= groundContext
    if (!isShadow) material.outputNode = cutOutput(outputNode ?? undefined, mask)
    return () => void Object.assign(material, { outputNode, contextNode })
  }

  #showMask(): void {
    const { features } = this.#passes
    const mask = features ? maskNodeFor(features, this.#shader) : null
    if (mask === this.material.maskNode) return
    this.material.maskNode = mask
    this.material.needsUpdate = true
  }

  /** A mistake in the user's shader is reported once, and the ground is drawn without it. */
  #checkShader(renderer: Renderer): void {
    const shader = this.#shader
    if (!shader || !this.#compiled.renew(this.material.maskNode, renderer)) return
    void compileErrorsOf(renderer, this.#mesh, this.material).then((errors) => {
      const fault = shaderFaults.get(shader) ?? errors
      if (!fault || shader !== this.#shader) return
      this.#shader = undefined
      this.#showMask()
      this.#host.failed(new TerrainError('shader-failed', `shader does not compile:\n${fault}`))
      this.#host.changed()
    })
  }

  #deviceOf(renderer: Renderer): WebGPUDevice {
    // Every draw and every pass comes by here.
    this.#releaseInputs ??= holdInputs()
    const device = this.#devices.get(renderer) ?? new WebGPUDevice(renderer, this.#passes)
    this.#devices.set(renderer, device)
    return device
  }
}
