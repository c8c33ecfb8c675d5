// Whole-number arithmetic that the vertex and the fragment shader share.
import { int, ivec2, select, textureLoad, uint, uvec4, vec4 } from 'three/tsl'
import type { Node, TextureNode } from 'three/webgpu'
import { SLOT_BY } from '../../gpu/slotRule.ts'
import type { PickUniforms } from './PickUniforms.ts'

export type Uint = Node<'uint'>

export function hash(a: Uint, b: Uint, salt: Uint): Uint {
  const fold = (value: Uint, bits: number): Uint => value.bitXor(value.shiftRight(uint(bits)))
  const start = a.mul(uint(0x9e3779b1)).bitXor(b.mul(uint(0x85ebca6b)).add(salt.mul(uint(0xc2b2ae35))))
  const once = fold(start, 15).mul(uint(0x2c1b3c6d))
  return fold(fold(once, 12).mul(uint(0x297a2d39)), 15)
}

/** The corner of a unit's cell. The first pass keeps neighbouring ids apart; later ones are salted. */
export function cellOf(uniforms: PickUniforms, id: Uint, feature: Uint, pass: Uint): Node<'ivec2'> {
  const { cells, slotRule } = uniforms
  const slots = uint(cells.w)
  const counted = feature.mul(uint(slotRule.equal(uint(SLOT_BY.unit)))).toVar()
  const inOrder = id.add(counted.mod(slots).mul(uint(769)))
  const mixed = select(pass.equal(uint(0)), inOrder, hash(id, counted, pass))
  const slot = int(select(slotRule.equal(uint(SLOT_BY.stencil)), slots, mixed.mod(slots))).toVar()
  return ivec2(slot.mod(cells.z), slot.div(cells.z)).mul(cells.xy)
}

export function texelAt(texture: TextureNode, at: Node<'ivec2'>): Node<'uvec4'> {
  return textureLoad(texture, at) as Node as Node<'uvec4'>
}

/** From a texture that holds a list of words, `width` in each row. */
export function wordAt(texture: TextureNode, width: number, place: Uint): Uint {
  return texelAt(texture, ivec2(int(place.mod(uint(width))), int(place.div(uint(width))))).x
}

/** For a target with one byte for each channel. */
export function toBytes(word: Uint): Node<'vec4'> {
  const bytes = [0, 8, 16, 24].map((shift) => word.shiftRight(uint(shift)).bitAnd(uint(255)))
  return vec4(uvec4(bytes[0], bytes[1], bytes[2], bytes[3])).div(255)
}
