// The fixed-function state with which a draw is picked.
import { KeepStencilOp, LessEqualDepth, NoBlending, type Material } from 'three'
import type { Draw } from '../candidates/Draw.ts'
import { writesStencil } from '../samples/drawRules.ts'

/**
 * - `deep`: each unit in its slot, with all that describes a hit.
 * - `visible`: ids where the picture has colours.
 * - `through`: ids, with a random winner at each pixel.
 * - `highlight`: one colour over the marked ids.
 */
export type Purpose = 'deep' | 'visible' | 'through' | 'highlight'

/**
 * A draw that changes the stencil buffer is made twice: once for its `id`, and then as a `mask`. Excluding it from
 * a later pass must not take away what it did to the stencil.
 */
export type Turn = 'id' | 'mask'

export function turnsOf({ material, pickable }: Draw, purpose: Purpose, hasStencil: boolean): Turn[] {
  // What cannot be hit still fills the depth buffer of a picture.
  const turns: Turn[] = pickable || purpose === 'visible' ? ['id'] : []
  if (hasStencil && writesStencil(material)) turns.push('mask')
  return turns
}

function stencilState(material: Material, turn: Turn, hasStencil: boolean): Partial<Material> {
  const writes = turn === 'mask'
  return {
    stencilWrite: material.stencilWrite && hasStencil,
    stencilFail: writes ? material.stencilFail : KeepStencilOp,
    stencilZFail: writes ? material.stencilZFail : KeepStencilOp,
    stencilZPass: writes ? material.stencilZPass : KeepStencilOp,
  }
}

/** A visible region tests depth as the picture does. In other picks the shader's own depth chooses a winner. */
function depthState(material: Material, purpose: Purpose, turn: Turn): Partial<Material> {
  const isId = turn === 'id'
  if (purpose !== 'visible')
    return { depthTest: isId, depthWrite: isId, depthFunc: LessEqualDepth, polygonOffset: false }
  const { depthTest, depthWrite, depthFunc, polygonOffset } = material
  return { depthTest, depthWrite: depthWrite && isId, depthFunc, polygonOffset }
}

/** For a pick or a region. */
export function stateFor(draw: Draw, purpose: Purpose, turn: Turn, hasStencil: boolean): Partial<Material> {
  const { material, pickable } = draw
  return {
    blending: NoBlending,
    colorWrite: pickable && turn === 'id',
    ...depthState(material, purpose, turn),
    ...stencilState(material, turn, hasStencil),
  }
}
