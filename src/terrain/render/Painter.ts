import {
  BufferAttribute,
  BufferGeometry,
  GLSL3,
  Mesh,
  NoBlending,
  OrthographicCamera,
  RawShaderMaterial,
  Vector4,
} from 'three'
import type { IUniform, WebGLRenderer, WebGLRenderTarget } from 'three'

/** A shader that computes each texel of a target. */
export function createPass(fragmentShader: string, uniforms: Record<string, IUniform>): RawShaderMaterial {
  return new RawShaderMaterial({
    glslVersion: GLSL3,
    uniforms,
    vertexShader: 'in vec3 position; void main() { gl_Position = vec4(position, 1.0); }',
    fragmentShader: `precision highp float; precision highp int; precision highp sampler2D;\n${fragmentShader}`,
    blending: NoBlending,
    depthTest: false,
    depthWrite: false,
  })
}

/** On software renderers anisotropic filtering makes a frame several times slower, and Mesa's stalls for minutes. */
function anisotropyFor(renderer: WebGLRenderer): number {
  const gl = renderer.getContext()
  const masked = String(gl.getParameter(gl.RENDERER))
  const names = masked.startsWith('WebKit') && gl.getExtension('WEBGL_debug_renderer_info')
  const name = names ? String(gl.getParameter(names.UNMASKED_RENDERER_WEBGL)) : masked
  return /swiftshader|llvmpipe|softpipe|basic render/i.test(name) ? 1 : 8
}

/** Runs passes in the middle of someone else's frame, and leaves the renderer as it was. */
export class Painter {
  readonly #triangle = new Mesh(new BufferGeometry())
  readonly #camera = new OrthographicCamera()

  constructor() {
    const corners = new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0])
    this.#triangle.geometry.setAttribute('position', new BufferAttribute(corners, 3))
    this.#triangle.frustumCulled = false
  }

  draw(renderer: WebGLRenderer, pass: RawShaderMaterial, target: WebGLRenderTarget, layer = 0): void {
    const { autoClear, info, xr } = renderer
    const bound = [
      renderer.getRenderTarget(),
      renderer.getActiveCubeFace(),
      renderer.getActiveMipmapLevel(),
    ] as const
    const viewport = renderer.getCurrentViewport(new Vector4())
    const { calls, triangles } = info.render
    const { autoReset } = info
    const { enabled } = xr
    renderer.autoClear = info.autoReset = xr.enabled = false
    try {
      this.#triangle.material = pass
      target.texture.anisotropy = anisotropyFor(renderer)
      renderer.setRenderTarget(target, layer)
      renderer.render(this.#triangle, this.#camera)
    } finally {
      renderer.setRenderTarget(...bound)
      // An ArrayCamera's viewport is not the target's.
      renderer.state.viewport(viewport)
      Object.assign(info.render, { calls, triangles })
      renderer.autoClear = autoClear
      info.autoReset = autoReset
      xr.enabled = enabled
    }
  }

  dispose(): void {
    this.#triangle.geometry.dispose()
  }
}
