import type { Material, ShaderMaterial } from 'three'
import type { Drawn } from '../../scene/drawn.ts'
import type { Draw } from './Draw.ts'

/** A draw, with what a renderer sorts it by. */
export interface RenderItem {
  draw: Draw
  /** The object's own material, which counts here even under `scene.overrideMaterial`. */
  material: Material
  /** The clip-space z of its centre. */
  z: number
}

/**
 * What a back end has seen of how its renderer draws, for one query. Shortcuts are taken only for what these
 * vouch for; all else is drawn whole, with its own shaders.
 */
export interface RendererFacts {
  /** Whether the target that the picture was drawn to has a stencil buffer. */
  hasStencil: boolean
  /** Set for a renderer that draws every point as one pixel, whatever its material's size. */
  hasOnePixelPoints?: boolean
  /** Whether the material's shaders are known to put the vertices of `object`, by default a mesh, where three's own do. */
  keepsVertices(material: Material, object?: Drawn): boolean
  /** Whether they are known to discard, fade and move in depth just the fragments that three's own do. */
  keepsFragments(material: Material): boolean
  /** The present values that the material's shaders read, beyond its own fields and what three provides. */
  ownUniformsOf(material: Material): unknown[]
  /** Whether any frame has drawn the object. */
  wasDrawn(object: Drawn): boolean
  /** In the renderer's order. Default: by list, `renderOrder` and depth. */
  sort?(items: RenderItem[]): RenderItem[]
}

/** For a renderer that no back end knows. */
export const NO_FACTS: RendererFacts = {
  hasStencil: false,
  keepsVertices: () => false,
  keepsFragments: () => false,
  ownUniformsOf: (material) => Object.values((material as ShaderMaterial).uniforms ?? {}),
  wasDrawn: () => true,
}
