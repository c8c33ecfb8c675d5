// The twin of ../../webgl/glsl/patch.ts. The bits of a patch are laid out in ground/lod.ts.
import { attribute, dot, float, int, min, mod, positionGeometry, vec2, vec4 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import { PATCH_CELLS } from '../../../ground/quadtree.ts'
import { inputs, itemOf, type Float, type Vec2 } from './inputs.ts'

const { terrainApron, terrainLast } = inputs

export function vertexTexel(): Vec2 {
  const index = int(attribute('patchIndex', 'float')).toVar()
  const four = itemOf<'ivec4'>(inputs.terrainPatches, index.shiftRight(int(2))).toVar()
  const bits = itemOf<'int'>(four, index.bitAnd(int(3))).toVar()
  const field = (first: number, count: number): Node<'int'> =>
    bits.shiftRight(int(first)).bitAnd(int(2 ** count - 1))
  const vertex = positionGeometry.xz.toVar()
  // Beside a coarser patch, each odd rim vertex slides onto an even one, towards the north-west or south-east corner.
  const slide = (along: Float, across: Float, rim: number, bit: number): void => {
    const by = mod(along, 2)
      .mul(float(across.equal(rim)))
      .mul(float(field(bit, 1)))
    along.addAssign(rim === 0 ? by.negate() : by)
  }
  slide(vertex.y, vertex.x, 0, 20)
  slide(vertex.y, vertex.x, PATCH_CELLS, 21)
  slide(vertex.x, vertex.y, 0, 22)
  slide(vertex.x, vertex.y, PATCH_CELLS, 23)
  const block = vec2(float(field(0, 8)), float(field(8, 8)))
  const stride = float(int(1).shiftLeft(field(16, 4)))
  return min(
    block.mul(PATCH_CELLS).add(vertex).mul(stride).add(terrainApron),
    terrainLast.sub(terrainApron),
  ).toVar()
}

/** How far a vertex hangs below the ground. Only skirts on the edge of a tile do; the others have no area. */
export function skirtDrop(texel: Vec2): Float {
  const fromEdges = vec4(texel, terrainLast.sub(texel)).xzyw.sub(terrainApron)
  const isOwnSide = vec4(vec4(positionGeometry.y).equal(vec4(1, 2, 3, 4)))
  return dot(inputs.terrainSkirts, isOwnSide.mul(vec4(fromEdges.equal(vec4(0)))))
}
