import { Matrix4, type Object3D } from 'three'
import { overlay } from './overlay.ts'

/** Relative to the largest element. An app may have multiplied the same matrices in another order. */
const TOLERANCE = 1e-9

/** The world matrix that the next frame will give the object. It changes nothing. */
function nextMatrixWorld(object: Object3D): Matrix4 {
  if (!object.matrixWorldAutoUpdate) return object.matrixWorld.clone()
  const matrix = object.matrix.clone()
  if (object.matrixAutoUpdate) overlay(object, { matrix }).updateMatrix()
  return object.parent ? matrix.premultiply(nextMatrixWorld(object.parent)) : matrix
}

/**
 * Whether the object's world matrix tells where it is. One that was added since the last frame still has the
 * identity, or the matrix of what it was cloned from.
 */
export function isPlaced(object: Object3D): boolean {
  const next = nextMatrixWorld(object).elements
  const slack = TOLERANCE * Math.max(...next.map(Math.abs))
  return object.matrixWorld.elements.every((value, at) => Math.abs(value - next[at]) <= slack)
}

const IDENTITY = /* @__PURE__ */ new Matrix4()

export function isIdentity(matrix: Matrix4): boolean {
  return matrix.equals(IDENTITY)
}
