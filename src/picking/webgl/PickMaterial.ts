import { GLSL3, Material, NoBlending, NormalBlending, UniformsLib, UniformsUtils } from 'three'
import type { ShaderMaterial, WebGLProgramParametersWithUniforms, WebGLRenderer } from 'three'
import { overlay } from '../../scene/overlay.ts'
import { messageOf } from '../../units/PickError.ts'
import { runCompileHook, type Uniforms } from './compileHook.ts'
import { patchShaders, type Variant } from './glsl/patch.ts'
import type { StockShaders } from './stockShaders.ts'
import { compiledState, OWN_LISTENERS } from '../../webgl/threeInternals.ts'

/** These change only the colour. Without them a model needs far fewer pick programs, and smaller ones. */
const NO_SHADING = {
  envMap: null,
  lightMap: null,
  aoMap: null,
  bumpMap: null,
  normalMap: null,
  emissiveMap: null,
  metalnessMap: null,
  roughnessMap: null,
  specularMap: null,
  gradientMap: null,
  matcap: null,
  clearcoat: 0,
  sheen: 0,
  iridescence: 0,
  anisotropy: 0,
  dispersion: 0,
  dithering: false,
  fog: false,
}

/** Counts down, away from the ids of real materials. */
let lastId = 0

/** A user's material with its shaders patched to write ids. It reads all else from the real one, live. */
export class PickMaterial {
  /** What the renderer draws with. Writing to it does not reach the source. */
  readonly material: Material
  /** Whether it compiles, or gives its true colour, only beside the scene's lights and environment. */
  needsLights: boolean
  /** Why it cannot be drawn with, in words. */
  fault: string | undefined
  private readonly source: Material
  private readonly renderer: WebGLRenderer
  private readonly isStock: boolean
  private readonly uniforms: Uniforms = {}
  /** Uniforms that the program knows by another name: the source's name, and then ours. */
  private renamed: [string, string][] = []
  /** The source's `version` at which `fault` was last settled. */
  private checkedVersion = NaN
  private hookFault: string | undefined

  constructor(
    renderer: WebGLRenderer,
    source: Material,
    variant: Variant,
    pickUniforms: Uniforms,
    shaders: StockShaders,
  ) {
    this.renderer = renderer
    this.source = source
    this.isStock = shaders.isStock(source, 'vertexShader') && shaders.isStock(source, 'fragmentShader')
    this.needsLights = (source as ShaderMaterial).lights === true || variant.blended
    const key = JSON.stringify(variant)
    const isOpaque = (): boolean =>
      !source.transparent && source.blending === NormalBlending && !source.alphaToCoverage
    this.material = overlay(source, {
      ...OWN_LISTENERS,
      ...(this.isStock && !variant.blended && NO_SHADING),
      id: --lastId,
      // One pass for both sides, and none for what shows through glass.
      transparent: false,
      transmission: 0,
      // Each draw sets its own, but a program's key depends on it, also when it is compiled ahead.
      blending: NoBlending,
      customProgramCacheKey: () => `${source.customProgramCacheKey()}${key}${isOpaque()}${shaders.revision}`,
      onBeforeCompile: (parameters: WebGLProgramParametersWithUniforms) => {
        parameters.opaque = isOpaque()
        // A blend is judged by the colours that the screen gets.
        if (variant.blended) parameters.outputColorSpace = renderer.outputColorSpace
        this.patch(parameters, variant)
        Object.assign(this.uniforms, pickUniforms)
      },
    })
  }

  get isChecked(): boolean {
    return this.checkedVersion === this.source.version
  }

  /** Takes the linker's verdict on its program. Returns false where it wants another try, beside the lights. */
  settle(linkFault: string | null | undefined): boolean {
    if (typeof linkFault === 'string' && !this.needsLights) {
      this.needsLights = true
      return false
    }
    // With no program, it was disposed meanwhile.
    if (linkFault !== undefined) this.checkedVersion = this.source.version
    this.fault =
      this.hookFault ??
      (typeof linkFault === 'string' ? `its pick shader did not link: ${linkFault}` : undefined)
    return true
  }

  /** Readies it for one draw. three uploads uniforms only when a material's id differs from the last one's. */
  refresh(): void {
    Object.assign(this.material, { id: --lastId })
    if (!this.isStock) this.adopt(this.drawnUniforms() ?? {})
  }

  /** Makes three ask for its program again, since a render hook may have changed the source's shaders unannounced. */
  rekey(): void {
    Object.assign(this.material, { version: --lastId })
  }

  dispose(): void {
    // Not the source's own method, which may dispose other things with it.
    Material.prototype.dispose.call(this.material)
  }

  private drawnUniforms(): Uniforms | undefined {
    const { isShaderMaterial, uniforms } = this.source as ShaderMaterial
    return compiledState(this.renderer, this.source).uniforms ?? (isShaderMaterial ? uniforms : undefined)
  }

  /** Shares the source's uniforms, but for the lights: three wires those to one scene, and ours is another. */
  private adopt(uniforms: Uniforms): void {
    const { isShaderMaterial, lights } = this.source as ShaderMaterial
    const isLit = !isShaderMaterial || lights
    for (const name in uniforms)
      if (!(isLit && name in UniformsLib.lights)) this.uniforms[name] = uniforms[name]
    for (const [name, ours] of this.renamed) if (uniforms[name]) this.uniforms[ours] = uniforms[name]
  }

  private patch(parameters: WebGLProgramParametersWithUniforms, variant: Variant): void {
    const { renderer, source } = this
    this.hookFault = undefined
    try {
      const drawn = compiledState(renderer, source).uniforms
      if (!this.isStock) Object.assign(parameters, runCompileHook(renderer, source, parameters, drawn))
    } catch (error) {
      // Thrown through the renderer, it would leave that in the middle of its work.
      this.hookFault = `its onBeforeCompile threw: ${messageOf(error)}`
    }
    const isGlsl3 = parameters.glslVersion === GLSL3
    const { renamed, ...patched } = patchShaders(
      { ...parameters, isRaw: parameters.isRawShaderMaterial, isGlsl3 },
      variant,
    )
    this.renamed = renamed
    if (!this.uniforms.ambientLightColor)
      Object.assign(this.uniforms, UniformsUtils.clone(UniformsLib.lights))
    this.adopt(parameters.uniforms)
    Object.assign(parameters, patched, { glslVersion: GLSL3, uniforms: this.uniforms })
  }
}
