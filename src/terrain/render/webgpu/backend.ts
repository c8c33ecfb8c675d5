import { RenderTarget } from 'three'
import type { TerrainBackend } from '../TerrainBackend.ts'
import { WebGPUShading } from './WebGPUShading.ts'

/** three takes a target for an array only if it has more than one layer. */
class ArrayTarget extends RenderTarget {
  override setSize(width: number, height: number, depth = 1): void {
    super.setSize(width, height, Math.max(depth, 2))
  }
}

/** Draws terrain with `WebGPURenderer`. */
export const webgpuBackend: TerrainBackend = {
  language: 'tsl',
  createShading: (mesh, uniforms, host) => new WebGPUShading(mesh, uniforms, host),
  createTarget: (side, options) => new RenderTarget(side, side, options),
  createArrayTarget: (options) => new ArrayTarget(1, 1, { ...options, depth: 2 }),
}
