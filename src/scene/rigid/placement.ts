// What can be known once and for all of an object in a rigid model.
import { Line, Matrix4, Mesh, Object3D, type Bone, type Camera, type LOD, type SkinnedMesh } from 'three'
import { emptyBox, growByPlacedBox, padBox, type Box } from '../../spatial/box.ts'
import { verticesOf } from '../../spatial/Vertices.ts'
import { ownPickOptions } from '../../units/pickOptions.ts'
import type { Drawn } from '../drawn.ts'
import { nextMatrix } from '../isPlaced.ts'
import { kindOf } from '../kinds/kindOf.ts'
import { meshOrLine } from '../kinds/plain.ts'

/** Covers a vertex shader's rounding, and that of storing the box, for each unit that went into a position. */
const ROUNDING = 2e-6

const matrix = /* @__PURE__ */ new Matrix4()
const padded = new Float64Array(6)
const placed = new Float64Array(6)

export function isAffine({ elements: m }: Matrix4): boolean {
  return m[3] === 0 && m[7] === 0 && m[11] === 0 && m[15] === 1
}

/** Whether the promise stops here: the object chooses among its children, is made to move, or speaks for itself. */
export function leadsOwnLife(object: Object3D): boolean {
  const { isLOD, isBone, isCamera } = object as Partial<LOD> &
    Partial<Pick<Bone, 'isBone'> & Pick<Camera, 'isCamera'>>
  return Boolean(isLOD || isBone || isCamera) || ownPickOptions(object)?.rigid !== undefined
}

/** Such a method may report hits anywhere. */
export function hasOwnRaycast({ raycast }: { raycast: unknown }): boolean {
  return (
    raycast !== Mesh.prototype.raycast &&
    raycast !== Object3D.prototype.raycast &&
    raycast !== Line.prototype.raycast
  )
}

/** Whether the next frame will leave the object where it is, relative to its parent. It changes nothing. */
export function isInStep(object: Object3D, parent: Object3D): boolean {
  if (!object.matrixWorldAutoUpdate) return true
  return nextMatrix(object, matrix).premultiply(parent.matrixWorld).equals(object.matrixWorld)
}

/**
 * The object's box in the model's space, valid until the next call. Undefined for what has no box that lasts:
 * points, sprites, instances, skins, morphs, and vertices that the CPU cannot read.
 */
export function lastingBoxOf(object: Drawn, worldToModel: Matrix4, padding: number): Box | undefined {
  const { geometry, matrixWorld } = object
  if (!geometry || kindOf(object) !== meshOrLine || !isAffine(matrixWorld)) return undefined
  if ((object as SkinnedMesh).isSkinnedMesh || geometry.morphAttributes.position) return undefined
  const own = verticesOf(geometry.attributes.position)?.box
  if (!own) return undefined
  const { elements: m } = matrix.multiplyMatrices(worldToModel, matrixWorld)
  growByPlacedBox(emptyBox(placed), padBox(own, padding < Infinity ? padding : 0, padded), m)
  let reach = 0
  for (let side = 0; side < 6; side++) reach += Math.abs(padded[side])
  const offset = Math.abs(m[12]) + Math.abs(m[13]) + Math.abs(m[14])
  padBox(placed, ROUNDING * (matrix.getMaxScaleOnAxis() * reach + offset), placed)
  return placed.every(Number.isFinite) ? placed : undefined
}
