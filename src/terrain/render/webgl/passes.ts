import {
  BufferAttribute,
  BufferGeometry,
  GLSL3,
  Mesh,
  NoBlending,
  OrthographicCamera,
  RawShaderMaterial,
} from 'three'
import type { IUniform, WebGLRenderer } from 'three'
import type { PassName } from '../TerrainBackend.ts'
import type { Uniforms } from '../uniforms.ts'
import { detailShader, overviewShader } from './glsl/bakes.ts'
import { grainShader, layerShader } from './glsl/layers.ts'

/** A shader that computes each texel of a target. */
function createPass(fragmentShader: string, uniforms: Record<string, IUniform>): RawShaderMaterial {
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

/** One terrain's passes, and the triangle that they are drawn on. */
export class Passes {
  readonly materials: Record<PassName, RawShaderMaterial>
  readonly #triangle = new Mesh(new BufferGeometry())
  readonly #camera = new OrthographicCamera()

  constructor(uniforms: Uniforms) {
    this.materials = {
      detail: createPass(detailShader(), uniforms),
      overview: createPass(overviewShader(), uniforms),
      layer: createPass(layerShader, uniforms),
      grain: createPass(grainShader(), uniforms),
    }
    const corners = new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0])
    this.#triangle.geometry.setAttribute('position', new BufferAttribute(corners, 3))
    this.#triangle.frustumCulled = false
  }

  /** Covers the viewport of the renderer's target. */
  run(renderer: WebGLRenderer, pass: PassName): void {
    this.#triangle.material = this.materials[pass]
    renderer.render(this.#triangle, this.#camera)
  }

  dispose(): void {
    this.#triangle.geometry.dispose()
    for (const material of Object.values(this.materials)) material.dispose()
  }
}
