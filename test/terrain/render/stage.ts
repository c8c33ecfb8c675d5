// The tests of drawn terrain run on each renderer in turn, as vitest.config.ts provides. All that differs between
// the renderers is behind this one interface.
import type { Terrain } from 'pickable-scene'
import { inject } from 'vitest'

/** What the GPU has been asked to do. */
export interface Work {
  /** Shaders compiled, and programs or pipelines linked. */
  compiles: number
  geometryUploads: number
  /** Of texels that were written from arrays. */
  uploadedBytes: number
  /** The side and the layers of each texture array that was made to be drawn into. */
  layerArrays: [number, number][]
  /** Draws into those arrays. */
  layerDraws: number
  /** Of each other texture that was made. */
  textureWidths: number[]
  /** In pixels. */
  largestViewport: number
}

export interface Stage {
  /** The entry point for this renderer. */
  library: typeof import('pickable-scene')
  /** For the `gl` prop of its canvases. */
  gl: object
  /** The `shader` options that the tests use, in its language. */
  shaders: typeof import('./shaders.ts')
  /** As `createRig` in support/rig.ts, with `hits(request)`. Tests may take turns with its renderer. */
  createRig(options?)
  /** The same on a renderer of its own, for a test that counts what it holds, loses it, or needs two. */
  createOwnRig(options?): Promise<object>
  /** Draws a frame and returns its bytes, bottom row first. */
  readFrame(parts: { renderer; scene; camera }): Uint8Array
  /**
   * Loses a rig's context or device, and gives a function that recovers as an app would. That resolves to the rig
   * to go on with, which has the same scene and camera.
   */
  lose(rig): Promise<() => Promise<object>>
  /** Has the renderer say that its textures are up to this many texels a side. */
  limitTextures(renderer, side: number): void
  textureLimit(renderer): number
  /** Counts of what the renderer holds on the GPU. */
  held(renderer): Record<string, number>
  /** Gives a function that tells the work since its last call. */
  watchWork(renderer): () => Work
  /** How many textures the shader of the terrain's picture reads. */
  texturesBound(renderer, terrain: Terrain): number
  /** The texture id at each texel of the splat map on the GPU, row by row. */
  readSplatMap(rig, terrain: Terrain, size: { width: number; height: number }): Promise<ArrayLike<number>>
}

const rendererName = inject('renderer')

export const isOnWebGLRenderer = rendererName === 'WebGL'

export const stage: Stage = isOnWebGLRenderer
  ? (await import('./webglStage.ts')).webglStage
  : await (await import('../../webgpu/terrain/stage.ts')).createStage(rendererName)
