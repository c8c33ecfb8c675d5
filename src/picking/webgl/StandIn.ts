// What is drawn in place of a user's object, and how one is drawn.
import type { Camera, GeometryGroup, Matrix4, Object3D, Scene, WebGLRenderer } from 'three'
import type { Attribute } from '../../spatial/Vertices.ts'
import type { Variant } from './glsl/patch.ts'
import type { MergedRange } from './Merger.ts'
import type { PickMaterial } from './PickMaterial.ts'
import type { Subset, SubsetBuffers } from './SubsetBuffers.ts'

export interface StandIn extends MergedRange {
  variant: Variant
  material: PickMaterial
  /** Reads like the user's object, and keeps its own writes. A render uploads its buffers and does not draw it. */
  object: Object3D
  /** Holds the copies, where only some items or faces are drawn. */
  scratch?: Scratch
  /** What the user's geometry gets for the length of the draw call. */
  loan?: Loan
}

export interface Scratch {
  buffers: SubsetBuffers
  /** A render that meets this uploads the buffers. */
  carrier: Object3D
}

/** Fields are lent to the user's own geometry, since a copy of that would get a morph texture of its own. */
export interface Loan {
  fields: Record<string, unknown> & { attributes: Record<string, Attribute> }
  /** In place of, or beside, the geometry's own attributes. */
  copies: Subset['attributes']
  aliases: [alias: string, name: string][]
}

/** `renderBufferDirect` takes null for either, though its types do not say so. */
export const NO_SCENE = null as unknown as Scene
export const NO_GROUP = null as unknown as GeometryGroup

/** Gives the stand-in the matrices that a render would. */
export function place({ object }: StandIn, camera: Camera, matrixWorld: Matrix4): void {
  object.matrixWorld = matrixWorld
  object.modelViewMatrix.multiplyMatrices(camera.matrixWorldInverse, matrixWorld)
  object.normalMatrix.getNormalMatrix(object.modelViewMatrix)
}

function swapFields(a: object, b: Record<string, unknown>): void {
  for (const name in b) {
    const value: unknown = Reflect.get(a, name)
    Reflect.set(a, name, b[name])
    b[name] = value
  }
}

/** One draw call. The renderer must be within a render, whose lights and clipping planes it uses. */
export function drawStandIn(
  renderer: WebGLRenderer,
  scene: Object3D,
  camera: Camera,
  { draw: { geometry, faces }, object, material, loan }: StandIn,
  group: GeometryGroup | null,
): void {
  if (loan) {
    const { attributes } = loan.fields
    Object.assign(attributes, geometry.attributes, loan.copies)
    for (const [alias, name] of loan.aliases) attributes[alias] = attributes[name]
    swapFields(geometry, loan.fields)
  }
  try {
    // Listed faces are those of the group already.
    const range = faces || !group ? NO_GROUP : group
    renderer.renderBufferDirect(camera, scene as Scene, geometry, material.material, object, range)
  } finally {
    if (loan) swapFields(geometry, loan.fields)
  }
}

const UNGROUPED = [null]

/** The groups that take a draw call each. */
export function groupsOf({ groups, faces }: StandIn['draw']): readonly (GeometryGroup | null)[] {
  if (!groups) return UNGROUPED
  return faces ? groups.slice(0, 1) : groups
}
