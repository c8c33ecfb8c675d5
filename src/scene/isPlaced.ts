import { Matrix4, Object3D } from 'three'
import { overlay } from './overlay.ts'

/** Relative to the largest element. An app may have multiplied the same matrices in another order. */
const TOLERANCE = 1e-9

/** The local matrix that the next frame will give the object. It changes nothing. */
export function nextMatrix(object: Object3D, matrix: Matrix4): Matrix4 {
  matrix.copy(object.matrix)
  if (!object.matrixAutoUpdate) return matrix
  const { position, quaternion, scale, pivot } = object
  // A plain object is many times quicker than an overlay, and has all that three's own method reads.
  const isStock = object.updateMatrix === Object3D.prototype.updateMatrix
  object.updateMatrix.call(
    isStock ? { matrix, position, quaternion, scale, pivot } : overlay(object, { matrix }),
  )
  return matrix
}

/** The world matrix that the next frame will give the object. It changes nothing. */
function nextMatrixWorld(object: Object3D): Matrix4 {
  if (!object.matrixWorldAutoUpdate) return object.matrixWorld.clone()
  const matrix = nextMatrix(object, new Matrix4())
  return object.parent ? matrix.premultiply(nextMatrixWorld(object.parent)) : matrix
}

/**
 * Whether the object's world matrix tells where it is. One that was added since the last frame still has the
 * identity, or the matrix of what it was cloned from.
 */
export function isPlaced(object: Object3D): boolean {
  const placed = nextMatrixWorld(object)
  if (placed.equals(object.matrixWorld)) return true
  const next = placed.elements
  const slack = TOLERANCE * Math.max(...next.map(Math.abs))
  return object.matrixWorld.elements.every((value, at) => Math.abs(value - next[at]) <= slack)
}

const IDENTITY = /* @__PURE__ */ new Matrix4()

export function isIdentity(matrix: Matrix4): boolean {
  return matrix.equals(IDENTITY)
}
