// The private parts of WebGPURenderer that picking and terrain both read.
import type { Renderer } from 'three/webgpu'

interface Internals {
  _isDeviceLost: boolean
  backend: { gl?: WebGL2RenderingContext | null; compatibilityMode?: boolean }
}

const inside = (renderer: Renderer): Internals => renderer as unknown as Internals

/** The context of a renderer that has fallen back to WebGL 2. */
export const glOf = (renderer: Renderer): WebGL2RenderingContext | undefined =>
  inside(renderer).backend.gl ?? undefined

/** Whether WebGPU runs on OpenGL ES or Direct3D 11 here, with fewer features. */
export const isCompatibilityMode = (renderer: Renderer): boolean =>
  inside(renderer).backend.compatibilityMode === true

/** It stays so after a lost WebGL context is restored. */
export const hasStoppedDrawing = (renderer: Renderer): boolean => inside(renderer)._isDeviceLost
