import type { IUniform, WebGLRenderer } from 'three'
import type { TerrainShaderGLSL } from '../../shader.ts'
import { TerrainError } from '../../TerrainError.ts'
import { USER_PREFIX, userGlsl, type UserGlsl } from './glsl/userShader.ts'

/** What the user's GLSL can count on in every pass. */
const SURROUNDINGS = /* glsl */ `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2DArray;
precision highp sampler3D;
precision highp isampler2D;
precision highp usampler2D;
#define texture2D texture
#define textureCube texture
uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
float terrainWeightOf(float id) { return id; }
`

/** The compiler's message, if it refuses the text. */
function compileError(gl: WebGLRenderingContext, text: string): string | undefined {
  const shader = gl.createShader(gl.FRAGMENT_SHADER)
  if (!shader) return undefined
  gl.shaderSource(shader, `${SURROUNDINGS}${text}void main() {}`)
  gl.compileShader(shader)
  const isRefused = gl.getShaderParameter(shader, gl.COMPILE_STATUS) === false && !gl.isContextLost()
  const log = gl.getShaderInfoLog(shader) ?? ''
  gl.deleteShader(shader)
  return isRefused ? log.replaceAll(USER_PREFIX, '').replaceAll('\0', '').trim() : undefined
}

/** One terrain's `shader` option. */
export class UserShader {
  readonly #failed: (error: TerrainError) => void
  #option: TerrainShaderGLSL | undefined
  #glsl: UserGlsl | undefined
  /** Undefined until the text has met a compiler. */
  #isSound: boolean | undefined
  #ids: ReadonlyMap<string, number> = new Map()

  constructor(failed: (error: TerrainError) => void) {
    this.#failed = failed
  }

  /** Tells programs apart. */
  get key(): string {
    return this.#glsl ? `${Object.keys(this.#option?.uniforms ?? {}).join()} ${this.#glsl.text}` : ''
  }

  get discards(): boolean {
    return this.#glsl?.discards ?? false
  }

  /** `ids` are those of the textures, by name. Returns whether programs have to be made anew. */
  set(option: TerrainShaderGLSL | undefined, ids: ReadonlyMap<string, number>): boolean {
    this.#ids = ids
    if (option === this.#option) return false
    const before = this.key
    this.#option = option
    this.#glsl = option && userGlsl(option)
    if (this.key !== before) this.#isSound = undefined
    return this.key !== before
  }

  /**
   * The GLSL, with its uniforms added to `uniforms`. It is first compiled alone, so a mistake is reported once, by
   * the user's own line numbers, and the ground is drawn without it.
   */
  addTo(uniforms: Record<string, IUniform>, renderer: WebGLRenderer): UserGlsl | undefined {
    const glsl = this.#glsl
    if (!glsl) return undefined
    if (this.#isSound === undefined) {
      const error = compileError(renderer.getContext(), glsl.text)
      this.#isSound = error === undefined
      if (error !== undefined)
        this.#failed(new TerrainError('shader-failed', `shader.fragment does not compile:\n${error}`))
    }
    if (!this.#isSound) return undefined
    const live = (get: () => unknown): IUniform => Object.defineProperty({ value: null }, 'value', { get })
    for (const name of Object.keys(this.#option?.uniforms ?? {}))
      uniforms[USER_PREFIX + name] = live(() => this.#option?.uniforms?.[name].value)
    const ids = new Float32Array(glsl.textures.length + 1)
    uniforms.terrainUserIds = live(() => {
      this.#glsl?.textures.forEach((name, i) => (ids[i] = this.#ids.get(name) ?? -2))
      return ids
    })
    return glsl
  }
}
