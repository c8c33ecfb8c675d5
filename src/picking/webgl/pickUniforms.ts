import { Matrix4, Vector2, Vector3, Vector4, type IUniform, type Texture } from 'three'
import { blendOf } from '../samples/drawRules.ts'
import type { StandIn } from './StandIn.ts'

/** Shared by all pick programs; `glsl/shaders.ts` says what each holds. */
export type PickUniforms = {
  pickDraw: IUniform<Vector4>
  pickOrdinals: IUniform<number>
  pickLimits: IUniform<Vector4>
  pickBlend: IUniform<Vector3>
  pickBlendColor: IUniform<Vector4>
  pickCells: IUniform<Vector4>
  pickWindow: IUniform<Vector4>
  pickShift: IUniform<Vector4>
  pickColor: IUniform<Vector4>
  pickUnproject: IUniform<Matrix4>
  pickDepthRange: IUniform<Vector2>
  pickReversed: IUniform<boolean>
  pickPass: IUniform<number>
  pickFound: IUniform<Texture | null>
}

export function createPickUniforms(): PickUniforms {
  return {
    pickDraw: { value: new Vector4() },
    pickOrdinals: { value: 0 },
    pickLimits: { value: new Vector4() },
    pickBlend: { value: new Vector3() },
    pickBlendColor: { value: new Vector4() },
    pickCells: { value: new Vector4() },
    pickWindow: { value: new Vector4() },
    pickShift: { value: new Vector4() },
    pickColor: { value: new Vector4() },
    pickUnproject: { value: new Matrix4() },
    pickDepthRange: { value: new Vector2() },
    pickReversed: { value: false },
    pickPass: { value: 0 },
    pickFound: { value: null },
  }
}

/** Tells a shader that judges fragments by their blend what that blend is. */
export function setBlend(uniforms: PickUniforms, { draw, variant }: StandIn): void {
  if (!variant.blended) return
  const { blendColor, blendAlpha } = draw.material
  uniforms.pickBlend.value.fromArray(blendOf(draw.material) ?? [])
  uniforms.pickBlendColor.value.set(blendColor.r, blendColor.g, blendColor.b, blendAlpha)
}
