// What a GPU takes away from a draw by itself, which the CPU has to work out: back faces, and what is clipped.
import { BackSide, DoubleSide, type Camera, type Object3D, type ShaderMaterial } from 'three'
import { clippersOf, type Clipper } from '../../scene/clipping.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { PickRenderer } from '../Picker.ts'

/**
 * 1 where only what runs anticlockwise on screen is drawn, -1 for clockwise, and 0 for both. three turns it round
 * for a mirrored mesh, but not for a mirrored instance or sprite.
 */
export function windingOf({ object, material, matrixWorld }: Draw): number {
  if (material.side === DoubleSide) return 0
  const isMirrored = 'isMesh' in object && matrixWorld.determinant() < 0
  return isMirrored === (material.side === BackSide) ? 1 : -1
}

/** The clipping planes that three applies to the draw. A ClippingGroup counts only on the camera's layers. */
export function drawnClippers(
  { object, material }: Pick<Draw, 'object' | 'material'>,
  renderer: PickRenderer,
  { layers }: Camera,
): Clipper[] {
  const { isShaderMaterial, clipping } = material as Partial<ShaderMaterial>
  if (isShaderMaterial && !clipping) return []
  const clippers = clippersOf(object, renderer, renderer.localClippingEnabled ? material : undefined)
  return clippers.filter((clipper) => (clipper as Partial<Object3D>).layers?.test(layers) ?? true)
}
