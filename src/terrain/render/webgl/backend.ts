import { WebGLArrayRenderTarget, WebGLRenderTarget } from 'three'
import type { TerrainBackend } from '../TerrainBackend.ts'
import { WebGLShading } from './WebGLShading.ts'

/** Draws terrain with `WebGLRenderer`. */
export const webglBackend: TerrainBackend = {
  language: 'glsl',
  createShading: (mesh, uniforms, host) => new WebGLShading(mesh, uniforms, host),
  createTarget: (side, options) => new WebGLRenderTarget(side, side, options),
  createArrayTarget: (options) => new WebGLArrayRenderTarget(1, 1, 1, options),
}
