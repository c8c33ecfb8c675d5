import { GLSL3, Material, NoBlending, NormalBlending, UniformsLib, UniformsUtils } from 'three'
import type { IUniform, ShaderMaterial, WebGLProgramParametersWithUniforms, WebGLRenderer } from 'three'
import { compiledState, OWN_LISTENERS } from '../../spatial/threeInternals.ts'
import { isStock } from '../stock.ts'
import { overlay } from '../overlay.ts'
import { patchShaders, type Variant } from './patch.ts'

type Uniforms = Record<string, IUniform>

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
  /** Whether it compiles only beside the scene's lights and environment. */
  needsLights: boolean
  /** The source's `version` at which the program was found to link, or not to. */
  verdict: { version: number; links: boolean } | undefined
  private readonly source: Material
  private readonly renderer: WebGLRenderer
  private readonly uniforms: Uniforms = {}
  /** The uniforms that three fills in for each program, which must never be shared. */
  private readonly ownNames = new Set(['clippingPlanes'])

  constructor(renderer: WebGLRenderer, source: Material, variant: Variant, pickUniforms: Uniforms) {
    this.renderer = renderer
    this.source = source
    this.needsLights = (source as ShaderMaterial).lights === true
    const key = JSON.stringify(variant)
    const isOpaque = (): boolean =>
      !source.transparent && source.blending === NormalBlending && !source.alphaToCoverage
    this.material = overlay(source, {
      ...OWN_LISTENERS,
      ...(isStock(source) && NO_SHADING),
      id: --lastId,
      // One render list, in the order given, with one pass for both sides.
      transparent: false,
      transmission: 0,
      forceSinglePass: true,
      visible: true,
      // Each draw sets its own, but a program's key depends on it, also when it is compiled ahead.
      blending: NoBlending,
      onBeforeRender: () => {},
      customProgramCacheKey: () => `${source.customProgramCacheKey()}${key}${isOpaque()}`,
      onBeforeCompile: (parameters: WebGLProgramParametersWithUniforms) => {
        parameters.opaque = isOpaque()
        this.runHook(parameters)
        const isGlsl3 = parameters.glslVersion === GLSL3
        const patched = patchShaders(
          { ...parameters, isRaw: parameters.isRawShaderMaterial, isGlsl3 },
          variant,
        )
        Object.assign(parameters, patched, {
          glslVersion: GLSL3,
          uniforms: Object.assign(this.uniforms, pickUniforms),
        })
      },
    })
  }

  /** Readies it for one draw. three uploads uniforms only when a material's id differs from the last one's. */
  refresh(): void {
    Object.assign(this.material, { id: --lastId })
    if (isStock(this.source)) return
    const drawn = this.drawnUniforms()
    for (const name in drawn) if (!this.ownNames.has(name)) this.uniforms[name] = drawn[name]
  }

  dispose(): void {
    // Not the source's own method, which may dispose other things with it.
    Material.prototype.dispose.call(this.material)
  }

  private drawnUniforms(): Uniforms | undefined {
    const { isShaderMaterial, uniforms } = this.source as ShaderMaterial
    return compiledState(this.renderer, this.source)?.uniforms ?? (isShaderMaterial ? uniforms : undefined)
  }

  /**
   * Runs the source's `onBeforeCompile` again. Users keep the shader or a uniform from it to animate later, so
   * whatever the hook keeps this time must drive the real program as well.
   */
  private runHook(parameters: WebGLProgramParametersWithUniforms): void {
    const { source, ownNames } = this
    const { isShaderMaterial, lights } = source as ShaderMaterial
    const given: Uniforms = { ...parameters.uniforms, ...(lights && UniformsUtils.clone(UniformsLib.lights)) }
    const shader = { ...parameters, uniforms: { ...given } }
    source.onBeforeCompile(shader, this.renderer)
    Object.assign(parameters, shader)

    const drawn = compiledState(this.renderer, source)?.uniforms
    for (const [name, uniform] of Object.entries(shader.uniforms)) {
      this.uniforms[name] = uniform
      if (uniform === given[name]) {
        if (!isShaderMaterial || (lights && name in UniformsLib.lights)) ownNames.add(name)
      } else if (drawn?.[name] && drawn[name] !== uniform && !ownNames.has(name))
        forward(uniform, drawn[name])
    }
    if (drawn) shader.uniforms = drawn
  }
}

function forward(uniform: IUniform, to: IUniform): void {
  Reflect.defineProperty(uniform, 'value', {
    get: (): unknown => to.value,
    set(value: unknown) {
      to.value = value
    },
    configurable: true,
    enumerable: true,
  })
}
