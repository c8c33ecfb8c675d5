// The fixed-function state with which a draw is highlighted.
import {
  AddEquation,
  AlwaysDepth,
  CustomBlending,
  KeepStencilOp,
  LessEqualDepth,
  OneFactor,
  OneMinusSrcAlphaFactor,
  SrcAlphaFactor,
  type Material,
} from 'three'
import type { Coat } from '../PickBackend.ts'

/** In place of a count of ordinals, for a draw that is marked whole however many instances it comes to have. */
export const ALL_ORDINALS = 2 ** 32 - 1

/** What holds for all that a highlight draws. */
export const HIGHLIGHT_STATE = {
  blending: CustomBlending,
  blendEquation: AddEquation,
  blendEquationAlpha: AddEquation,
  blendSrc: SrcAlphaFactor,
  blendDst: OneMinusSrcAlphaFactor,
  blendSrcAlpha: OneFactor,
  blendDstAlpha: OneMinusSrcAlphaFactor,
  colorWrite: true,
  alphaToCoverage: false,
  toneMapped: false,
  stencilFail: KeepStencilOp,
  stencilZFail: KeepStencilOp,
  stencilZPass: KeepStencilOp,
} satisfies Partial<Material>

/** Makes `target` tint what `source` has drawn. The offset lets it win against that very surface. */
export function setTintState(target: Material, source: Material, { showsThrough }: Coat): void {
  const { polygonOffset, polygonOffsetFactor, polygonOffsetUnits } = source
  target.depthTest = source.depthTest && !showsThrough
  target.depthFunc = source.depthFunc === AlwaysDepth ? AlwaysDepth : LessEqualDepth
  target.depthWrite = false
  target.stencilWrite = source.stencilWrite
  target.polygonOffset = true
  target.polygonOffsetFactor = Math.min(0, polygonOffset ? polygonOffsetFactor : 0) - 1
  target.polygonOffsetUnits = Math.min(0, polygonOffset ? polygonOffsetUnits : 0) - 1
}

/** Makes `target` draw a silhouette, with its nearest depth, into a target of its own. */
export function setSilhouetteState(target: Material): void {
  target.depthTest = target.depthWrite = true
  target.depthFunc = LessEqualDepth
  target.stencilWrite = target.polygonOffset = false
}
