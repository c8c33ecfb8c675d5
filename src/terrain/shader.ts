// The `shader` option: the user's own shading of the ground.
import type { IUniform } from 'three'
import type { PI, positionWorld } from 'three/tsl'
import { show } from '../units/PickError.ts'
import { checkObject } from './check.ts'
import { Matcher } from './sameContent.ts'
import { TerrainError } from './TerrainError.ts'

/** Shading for `WebGLRenderer`. */
export interface TerrainShaderGLSL {
  /** As a `ShaderMaterial`'s. Each `value` is read on every frame. Default: none. */
  uniforms?: Readonly<Record<string, IUniform>>
  /**
   * GLSL statements. They may change `albedo`, `roughness`, `normal` and `emissive`, or `discard`, and can read
   * `position`, `slope` and `weights.name`. Declarations of uniforms, constants and functions may stand among them.
   */
  fragment: string
}

// Older releases of three's types have no `Node<'vec3'>`.
type Vec3Node = typeof positionWorld
type FloatNode = typeof PI

/** The blended ground at a pixel, as TSL nodes. */
export interface TerrainSurface {
  /** In linear colour. */
  albedo: Vec3Node
  roughness: FloatNode
  /** In local space. */
  normal: Vec3Node
  emissive: Vec3Node
  /** In local units. */
  readonly position: Vec3Node
  /** Degrees from level. */
  readonly slope: FloatNode
  /** Each texture's share, by name. */
  readonly weights: Readonly<Record<string, FloatNode>>
}

/** Shading for `WebGPURenderer`. */
export type TerrainShaderTSL = (surface: TerrainSurface) => Partial<TerrainSurface>

export type TerrainShader = TerrainShaderGLSL | TerrainShaderTSL

export function checkShader(shader: TerrainShader): void {
  if (typeof shader === 'function') return
  checkObject('shader, unless it is a function,', shader, ['uniforms', 'fragment'])
  if (typeof shader.fragment !== 'string')
    throw new TerrainError(
      'invalid-option',
      `shader.fragment must be GLSL text; got ${show(shader.fragment)}.`,
    )
  checkObject('shader.uniforms', shader.uniforms ?? {})
  for (const [name, uniform] of Object.entries(shader.uniforms ?? {})) {
    if (/^[a-z_]\w*$/i.test(name) && 'value' in Object(uniform)) continue
    throw new TerrainError(
      'invalid-option',
      `The uniform ${show(name)} must have a GLSL name, and be { value }.`,
    )
  }
}

/** Refuses a shader that is written for the other renderer. */
export function checkShaderLanguage(
  shader: TerrainShader | null | undefined,
  language: 'glsl' | 'tsl',
): void {
  if (!shader || (typeof shader === 'function') === (language === 'tsl')) return
  const message =
    language === 'glsl'
      ? "shader is a TSL function, which needs the terrain of 'pickable-scene/webgpu'. On WebGL, give { uniforms, fragment }."
      : 'shader is GLSL, which WebGPURenderer cannot run. Give a TSL function, (surface) => surface.'
  throw new TerrainError('invalid-option', message)
}

/** Equal for shaders of the same text and the very same uniform objects. It never calls a function. */
export class ShaderIdentity extends Matcher {
  readonly #parts: unknown[]

  constructor(shader: TerrainShader) {
    super()
    this.#parts =
      typeof shader === 'function'
        ? [String(shader)]
        : [shader.fragment, ...Object.entries(shader.uniforms ?? {}).flat()]
  }

  matches(other: unknown): boolean {
    if (!(other instanceof ShaderIdentity) || other.#parts.length !== this.#parts.length) return false
    return this.#parts.every((part, i) => part === other.#parts[i])
  }
}
