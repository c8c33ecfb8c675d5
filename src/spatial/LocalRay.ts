import { Matrix4, Ray, Vector3 } from 'three'
import { emptyBox, type Box } from './box.ts'
import type { LiveIndex, Visit } from './LiveIndex.ts'
import { Planes } from './Planes.ts'
import { FIRST, MAX_DEPTH, NODE, SIZE, type Tree } from './Tree.ts'

/** A stretch of a ray in world space. `far` may shrink while it is followed. */
export interface Span {
  ray: Ray
  near: number
  far: number
}

/** Widens every comparison of distances beyond the rounding of doubles. */
const TOLERANCE = 1e-9

const axes = /* @__PURE__ */ [0, 1, 2].map(() => new Vector3())
const across = /* @__PURE__ */ new Vector3()
const itemBox = new Float64Array(6)
const corners = new Float32Array(6)

/** Gives a matrix that flattens space to a plane a trace of thickness, since the GPU still draws the result. */
function thicken(matrix: Matrix4): void {
  const size = matrix.getMaxScaleOnAxis()
  axes.forEach((column, axis) => column.fromArray(matrix.elements, axis * 4))
  for (let axis = 0; axis < 3; axis++) {
    across.crossVectors(axes[(axis + 1) % 3], axes[(axis + 2) % 3]).multiplyScalar(1e-8 / size)
    across.add(axes[axis]).toArray(matrix.elements, axis * 4)
  }
}

/** Where a ray passes the two sides that boxes have along one axis. */
class Slab {
  private readonly axis: number
  private nearSide = 0
  private farSide = 0
  private nearOrigin = NaN
  private farOrigin = NaN
  private slope = NaN

  constructor(axis: number) {
    this.axis = axis
  }

  /** Moving the origin by `margin` does the same as growing every box by it. */
  aim(origin: number, direction: number, margin: number): void {
    this.slope = 1 / direction
    const backwards = this.slope < 0
    this.nearSide = this.axis + (backwards ? 3 : 0)
    this.farSide = this.axis + (backwards ? 0 : 3)
    this.nearOrigin = backwards ? origin - margin : origin + margin
    this.farOrigin = backwards ? origin + margin : origin - margin
  }

  entry(boxes: Float32Array, node: number, atLeast: number): number {
    const distance = (boxes[node + this.nearSide] - this.nearOrigin) * this.slope
    return distance > atLeast ? distance : atLeast
  }

  exit(boxes: Float32Array, node: number, atMost: number): number {
    const distance = (boxes[node + this.farSide] - this.farOrigin) * this.slope
    return distance < atMost ? distance : atMost
  }
}

/** A ray in one object's own space, which finds the items of an index that it may meet. */
export class LocalRay {
  /** Its direction is of unit length. */
  readonly ray = new Ray()
  /** From the object's space to the world. */
  readonly matrix = new Matrix4()
  readonly inverse = new Matrix4()
  private span!: Span
  private radius = 0
  /** Local units to one world unit, along the ray. */
  private scale = 1
  private readonly planes = new Planes()
  private readonly x = new Slab(0)
  private readonly y = new Slab(1)
  private readonly z = new Slab(2)
  private readonly pendingNodes = new Uint32Array(MAX_DEPTH + 1)
  private readonly pendingEntries = new Float64Array(MAX_DEPTH + 1)

  /** Call after setting `matrix`. `radius` is in local units. False where the matrix leaves nothing to hit. */
  aim(span: Span, radius = 0): boolean {
    const { ray, matrix, inverse } = this
    if (Math.abs(matrix.determinant()) <= 1e-14 * matrix.getMaxScaleOnAxis() ** 3) thicken(matrix)
    const m = inverse.copy(matrix).invert().elements
    const { x, y, z } = ray.copy(span.ray).direction
    ray.origin.applyMatrix4(inverse)
    ray.direction.set(
      m[0] * x + m[4] * y + m[8] * z,
      m[1] * x + m[5] * y + m[9] * z,
      m[2] * x + m[6] * y + m[10] * z,
    )
    this.scale = ray.direction.length() / m[15]
    ray.direction.normalize()
    this.span = span
    this.radius = radius
    const margin = radius + 1e-14 * ray.origin.manhattanLength() + 1e-100
    this.x.aim(ray.origin.x, ray.direction.x, margin)
    this.y.aim(ray.origin.y, ray.direction.y, margin)
    this.z.aim(ray.origin.z, ray.direction.z, margin)
    return this.scale > 0 && margin < Infinity
  }

  /** Whether the span, as it stands, may meet the box. */
  reaches(box: Box): boolean {
    for (let side = 0; side < 6; side++)
      corners[side] = box[side] + Math.abs(box[side]) * (side < 3 ? -2e-7 : 2e-7)
    return this.enter(corners, 0) <= this.limit()
  }

  reachesItem(index: LiveIndex, item: number): boolean {
    index.grow(item, emptyBox(itemBox))
    return this.reaches(itemBox)
  }

  /** Visits the items from `start` on that the span may meet: with a tree, near ones first. */
  cast(index: LiveIndex, start: number, visit: Visit): boolean {
    const tree = index.currentTree()
    if (tree) return this.walk(tree, start, index.count, visit)
    return index.scan(this.planes.setFromRay(this.ray, this.radius), start, index.count, visit)
  }

  private limit(): number {
    return this.span.far * this.scale * (1 + TOLERANCE)
  }

  /** The local distance at which the ray enters a node's box; NaN for a miss. NaN sides refuse nothing. */
  private enter(boxes: Float32Array, node: number): number {
    const { x, y, z } = this
    const entry = z.entry(boxes, node, y.entry(boxes, node, x.entry(boxes, node, 0)))
    const exit = z.exit(boxes, node, y.exit(boxes, node, x.exit(boxes, node, Infinity))) * (1 + TOLERANCE)
    return entry <= exit && exit >= this.span.near * this.scale ? entry : NaN
  }

  private walk({ boxes, links, order }: Tree, start: number, end: number, visit: Visit): boolean {
    const { pendingNodes, pendingEntries } = this
    let limit = this.limit()
    pendingNodes[0] = 0
    pendingEntries[0] = this.enter(boxes, 0)
    for (let pending = 1; pending > 0;) {
      // A hit found since a node was put aside may lie before everything in it.
      if (!(pendingEntries[--pending] <= limit)) continue
      const node = pendingNodes[pending]
      const first = links[node + FIRST]
      const size = links[node + SIZE]
      if (size > 0) {
        for (let at = first; at < first + size; at++) {
          const item = order[at]
          if (item >= start && item < end && visit(item)) return true
        }
        limit = this.limit()
        continue
      }
      const left = this.enter(boxes, first)
      const right = this.enter(boxes, first + NODE)
      const nearer = left < right ? 1 : 0
      pendingNodes[pending + nearer] = first
      pendingEntries[pending + nearer] = left
      pendingNodes[pending + 1 - nearer] = first + NODE
      pendingEntries[pending + 1 - nearer] = right
      pending += 2
    }
    return false
  }
}
