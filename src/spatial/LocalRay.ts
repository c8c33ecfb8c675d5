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
  nearSide = 0
  farSide = 0
  nearOrigin = NaN
  farOrigin = NaN
  slope = NaN

  /** Moving the origin by `margin` does the same as growing every box by it. */
  aim(axis: number, origin: number, direction: number, margin: number): void {
    this.slope = 1 / direction
    const backwards = this.slope < 0
    this.nearSide = axis + (backwards ? 3 : 0)
    this.farSide = axis + (backwards ? 0 : 3)
    this.nearOrigin = backwards ? origin - margin : origin + margin
    this.farOrigin = backwards ? origin + margin : origin - margin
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
  /** Where the span starts, in local units. */
  private near = 0
  private readonly planes = new Planes()
  private readonly x = new Slab()
  private readonly y = new Slab()
  private readonly z = new Slab()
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
    this.near = span.near * this.scale
    this.radius = radius
    const margin = radius + 1e-14 * ray.origin.manhattanLength() + 1e-100
    this.x.aim(0, ray.origin.x, ray.direction.x, margin)
    this.y.aim(1, ray.origin.y, ray.direction.y, margin)
    this.z.aim(2, ray.origin.z, ray.direction.z, margin)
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
    this.planes.setFromRay(this.ray, this.radius)
    return tree ? this.walk(index, tree, start, visit) : index.scan(this.planes, start, index.count, visit)
  }

  private limit(): number {
    return this.span.far * this.scale * (1 + TOLERANCE)
  }

  /** The local distance at which the ray enters a node's box; NaN for a miss. NaN sides refuse nothing. */
  private enter(boxes: Float32Array, node: number): number {
    const { x, y, z } = this
    // Written out, since an app's first rays run before the engine inlines anything.
    const entryX = (boxes[node + x.nearSide] - x.nearOrigin) * x.slope
    const entryY = (boxes[node + y.nearSide] - y.nearOrigin) * y.slope
    const entryZ = (boxes[node + z.nearSide] - z.nearOrigin) * z.slope
    const exitX = (boxes[node + x.farSide] - x.farOrigin) * x.slope
    const exitY = (boxes[node + y.farSide] - y.farOrigin) * y.slope
    const exitZ = (boxes[node + z.farSide] - z.farOrigin) * z.slope
    let entry = entryX > 0 ? entryX : 0
    if (entryY > entry) entry = entryY
    if (entryZ > entry) entry = entryZ
    let exit = exitX < Infinity ? exitX : Infinity
    if (exitY < exit) exit = exitY
    if (exitZ < exit) exit = exitZ
    exit *= 1 + TOLERANCE
    return entry <= exit && exit >= this.near ? entry : NaN
  }

  private walk(index: LiveIndex, { boxes, links, order }: Tree, start: number, visit: Visit): boolean {
    const { pendingNodes, pendingEntries } = this
    let limit = this.limit()
    pendingNodes[0] = 0
    pendingEntries[0] = this.enter(boxes, 0)
    for (let pending = 1; pending > 0;) {
      // A hit found since a node was put aside may lie before everything in it.
      if (!(pendingEntries[--pending] <= limit)) continue
      let node = pendingNodes[pending]
      // Down to a leaf by the nearer children, or to a node whose children are both missed.
      while (node >= 0 && links[node + SIZE] === 0) {
        const first = links[node + FIRST]
        const left = this.enter(boxes, first)
        const right = this.enter(boxes, first + NODE)
        if (!(left <= limit)) node = right <= limit ? first + NODE : -1
        else if (!(right <= limit)) node = first
        else {
          const isLeftNearer = left < right
          node = isLeftNearer ? first : first + NODE
          pendingNodes[pending] = isLeftNearer ? first + NODE : first
          pendingEntries[pending++] = isLeftNearer ? right : left
        }
      }
      if (node < 0) continue
      const end = links[node + FIRST] + links[node + SIZE]
      let kept = index.sift(this.planes, order, links[node + FIRST], end)
      for (let at = links[node + FIRST]; kept !== 0 && at < end; at++, kept >>= 1) {
        const item = order[at]
        if (kept & 1 && item >= start && item < index.count && visit(item)) return true
      }
      limit = this.limit()
    }
    return false
  }
}
