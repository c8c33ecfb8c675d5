// What runs after a material's own vertex shader: it numbers the vertex's unit, and moves it to that unit's slot.
import {
  abs,
  attribute,
  Break,
  drawIndex,
  expression,
  float,
  Fn,
  If,
  int,
  length,
  Loop,
  min,
} from 'three/tsl'
import { positionGeometry, round, select, uint, uvec4, varying, varyingProperty } from 'three/tsl'
import { vec2, vec3, vec4, vertexIndex } from 'three/tsl'
import type { Node } from 'three/webgpu'
import type { Variant } from '../variantOf.ts'
import { cellOf, wordAt, type Uint } from './ids.ts'
import type { Builder } from './patchBuilder.ts'
import type { PickUniforms } from './PickUniforms.ts'

/** Words in each row of the texture that lists items. */
export const ITEMS_WIDTH = 256

/** The id, the feature, the vertex, and the corner of the cell. */
export const pickIds = varyingProperty('uvec4', 'pickIds')
/** The position in view space, and before the vertex shader. */
export const pickView = varyingProperty('vec4', 'pickView')
export const pickRest = varyingProperty('vec3', 'pickRest')

/** The instance's place in the draw call, where `instanceIndex` may have been replaced. */
const instancePlace = Fn((builder) => expression((builder as Builder).getInstanceIndex(), 'uint'))

const itemAt = ({ items, itemsStart }: PickUniforms, ordinal: Uint): Uint =>
  wordAt(items, ITEMS_WIDTH, itemsStart.add(ordinal))

/** What the material's own nodes get for `instanceIndex`: instances that were copied together keep their numbers. */
export function ownInstanceIndex(uniforms: PickUniforms, { shaderStage }: Builder): Node {
  const place = instancePlace() as Node as Uint
  const index = select(uniforms.isGathered.equal(uint(1)), itemAt(uniforms, place), place)
  return shaderStage === 'vertex' ? index : varying(index)
}

/** An item's place in the draw's list, which is in ascending order, or the list's length if it is not there. */
function findItem(uniforms: PickUniforms, item: Uint): Uint {
  const low = uint(0).toVar()
  const high = uniforms.ordinals.sub(uint(1)).toVar()
  Loop(32, () => {
    If(low.equal(high), () => void Break())
    const middle = low.add(high).shiftRight(uint(1)).toVar()
    If(itemAt(uniforms, middle).lessThan(item), () => {
      low.assign(middle.add(uint(1)))
    }).Else(() => {
      high.assign(middle)
    })
  })
  return select(itemAt(uniforms, low).equal(item), low, uniforms.ordinals)
}

function readId(name: string, builder: Builder): Uint {
  const type = builder.getTypeFromAttribute(builder.geometry.getAttribute(name))
  const id = attribute(name, type) as Node
  return /^[iu]/.test(type) ? uint(id as Uint) : uint(int(round(float(id as Node<'float'>))))
}

function ordinalOf({ items, instanceId }: Variant, uniforms: PickUniforms, builder: Builder): Uint {
  if (items === 'points') return findItem(uniforms, vertexIndex)
  if (instanceId) return readId(instanceId, builder)
  // WebGPU has no index of draws, so three draws each member of a batch as one more instance.
  if (items === 'members' && builder.getDrawIndex() !== null) return drawIndex
  const place = instancePlace() as Node as Uint
  if (items !== 'instances') return place
  const ordinal = place.toVar()
  If(uniforms.isGathered.equal(uint(0)), () => {
    ordinal.assign(findItem(uniforms, place))
  })
  return ordinal
}

function passViewPosition(position: Node<'vec4'>, { unprojection, isPerspective }: PickUniforms): void {
  const view = unprojection.mul(position).toVar()
  // The fourth component is 1 but for rounding, which far from the camera would ruin the depth. Where it is
  // plainly not, the shader set its own depth, as a sky does.
  const share = (z: Node<'float'> | number, w: Node<'float'> | number): Node<'float'> =>
    abs(unprojection.mul(vec4(0, 0, z, w)).w)
  const noise = share(position.z, 0).add(share(0, position.w)).mul(1e-6)
  pickView.assign(vec4(view.xyz, select(abs(view.w.sub(1)).lessThan(noise), float(1), view.w)))

  // SwiftShader garbles all that it interpolates from a corner in the camera's own plane, so move that back.
  const aside = length(position.xy).mul(3e-5).toVar()
  If(isPerspective.equal(uint(1)).and(abs(position.w).lessThan(min(aside, abs(position.z).mul(0.1)))), () => {
    position.w.assign(aside.negate())
  })
}

/** Takes the material's position in clip space, and gives the one to draw at. */
export function pickVertex(
  own: Node<'vec4'>,
  variant: Variant,
  uniforms: PickUniforms,
  builder: Builder,
): Node {
  const { firstId, idsPerItem, toCell, depthMaps } = uniforms
  const position = vec4(own).toVar()
  const ordinal = ordinalOf(variant, uniforms, builder).toVar()
  const ofItem = variant.oneUnit ? firstId : firstId.add(ordinal.mul(idsPerItem))
  const id = ofItem.add(vertexIndex.mod(idsPerItem)).toVar()
  const feature = (variant.feature ? readId(variant.feature, builder) : uint(0)).toVar()
  const offset = toCell.zw.toVar()
  const corner = uint(0).toVar()

  if (variant.purpose === 'deep') {
    const hasPositions = builder.geometry.hasAttribute('position')
    // For what is one unit, the instance tells which segment of a fat line it is.
    pickRest.assign(variant.oneUnit || !hasPositions ? vec3(float(ordinal)) : positionGeometry)
    passViewPosition(position, uniforms)
    const cell = cellOf(uniforms, id, feature, uniforms.pass).toVar()
    corner.assign(uint(cell.x).bitOr(uint(cell.y).shiftLeft(uint(16))))
    offset.addAssign(vec2(cell).mul(uniforms.pixelSize))
  }
  pickIds.assign(uvec4(id, feature, vertexIndex, corner))

  // A shift by whole pixels at an unchanged scale leaves derivatives, sized points and fat lines as they are.
  const { xy, z, w } = position
  const moved = vec4(xy.mul(toCell.xy).add(offset.mul(w)), z.mul(depthMaps.x).add(w.mul(depthMaps.y)), w)
  const shifted = variant.purpose === 'highlight' ? position : moved
  if (variant.oneUnit && !variant.items) return shifted
  // An item that is not in the list, or that came after the ids were given out, would take another draw's id.
  return select(ordinal.lessThan(uniforms.ordinals), shifted, vec4(0, 0, 2, 1))
}
