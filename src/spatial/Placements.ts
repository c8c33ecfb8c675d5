import { Matrix4, type BatchedMesh, type InstancedMesh, type TypedArray } from 'three'
import { boundsOf } from './bounds.ts'
import { emptyBox, endlessBox, growByPlacedBox, padBox, reachOf, type Box } from './box.ts'
import { IndexStore } from './IndexStore.ts'
import { LiveIndex, type Visit } from './LiveIndex.ts'
import { sameValues } from './memo.ts'
import type { Planes } from './Planes.ts'
import { memberPrimitives } from './Primitives.ts'
import { batchMatrices, batchMembers, batchRanges } from './threeInternals.ts'
import { versionOf, verticesOf } from './Vertices.ts'

const placement = /* @__PURE__ */ new Matrix4()
const NO_SHAPES = new Int32Array(0)

const squared = (x: number, y: number, z: number): number => x * x + y * y + z * z

/** Copies of shapes, each under its own matrix: the instances or the members of a mesh. */
export abstract class Placements extends LiveIndex {
  protected matrices: TypedArray = new Float32Array(0)
  /** Each shape's box. They only grow while the geometry stays the same, so padded and unpadded queries share a tree. */
  protected shapes: Box[] = []
  /** Each item's shape. Empty where all have the first. */
  protected shapeIds = NO_SHAPES
  /** No shape reaches further from its origin. */
  protected reach = 0

  matrixAt(item: number, target: Matrix4): Matrix4 {
    return target.fromArray(this.matrices, item * 16)
  }

  shapeOf(item: number): Box {
    return this.shapes[this.shapeIds.length > 0 ? this.shapeIds[item] : 0]
  }

  grow(item: number, box: Box): void {
    growByPlacedBox(box, this.shapeOf(item), this.matrices, item * 16)
  }

  /** Nearly all items have a sphere around their origin that lies far from midway between the first two planes. */
  scan(planes: Planes, start: number, end: number, visit: Visit): boolean {
    const m = this.matrices
    const { values: p, slack } = planes
    const reachSquared = (this.reach * (1 + 4 * slack)) ** 2
    const nx = (p[0] - p[4]) / 2
    const ny = (p[1] - p[5]) / 2
    const nz = (p[2] - p[6]) / 2
    const nw = (p[3] - p[7]) / 2
    // Half the room between the planes at the origin, and the most that it grows with each unit away from there.
    const half = (p[3] + p[7]) / 2
    const spread = Math.max(Math.abs(p[0] - nx), Math.abs(p[1] - ny), Math.abs(p[2] - nz)) + slack
    for (let item = start, at = start * 16; item < end; item++, at += 16) {
      const x = m[at + 12]
      const y = m[at + 13]
      const z = m[at + 14]
      const room = half + spread * (Math.abs(x) + Math.abs(y) + Math.abs(z))
      const gap = Math.abs(nx * x + ny * y + (nz * z + nw)) - room
      const radiusSquared =
        reachSquared *
        (squared(m[at], m[at + 1], m[at + 2]) +
          squared(m[at + 4], m[at + 5], m[at + 6]) +
          squared(m[at + 8], m[at + 9], m[at + 10]))
      if (m[at + 15] === 1) {
        if (gap * Math.abs(gap) > radiusSquared) continue
        if (!planes.touchesSphere(x, y, z, Math.sqrt(radiusSquared))) continue
      }
      if (this.touches(planes, item) && visit(item)) return true
    }
    return false
  }

  touches(planes: Planes, item: number): boolean {
    const m = this.matrixAt(item, placement).elements
    // An item that is scaled to nothing, or placed at NaN, draws nothing.
    const draws = placement.getMaxScaleOnAxis() > 0 && Number.isFinite(m[12] + m[13] + m[14])
    return planes.touchesBox(this.shapeOf(item), m) && draws
  }
}

export class Instances extends Placements {
  private version = -1
  private rest: unknown

  follow(mesh: InstancedMesh, padding: number): this {
    const { instanceMatrix, geometry } = mesh
    const version = versionOf(instanceMatrix)
    let moved = instanceMatrix.array !== this.matrices || version !== this.version
    this.matrices = instanceMatrix.array
    this.version = version

    const rest = verticesOf(geometry.attributes.position)
    if (rest !== this.rest || this.shapes.length === 0) this.shapes = [emptyBox()]
    this.rest = rest
    const [shape] = this.shapes
    const wanted = boundsOf(mesh, padding)
    for (let side = 0; side < 6; side++) {
      if (side < 3 ? wanted[side] >= shape[side] : wanted[side] <= shape[side]) continue
      shape[side] = wanted[side]
      this.reach = reachOf(shape)
      moved = true
    }
    this.update(Math.min(mesh.count, instanceMatrix.count), moved)
    return this
  }
}

class Members extends Placements {
  private geometryState: unknown[] = []
  private version = -1
  private padding = 0

  follow(mesh: BatchedMesh, padding: number): this {
    const { data, version } = batchMatrices(mesh)
    let moved = data !== this.matrices || version !== this.version
    this.matrices = data
    this.version = version

    const { geometry } = mesh
    const vertices = verticesOf(geometry.attributes.position)
    const ranges = batchRanges(mesh)
    this.padding = Math.max(this.padding, padding)
    const state = [vertices, geometry.index?.array, geometry.index?.version, ranges.length, this.padding]
    if (!sameValues(state, this.geometryState)) {
      this.geometryState = state
      this.shapes = ranges.map((range, id) => {
        const box = emptyBox()
        if (!vertices || geometry.index?.array === null) return endlessBox(box)
        const triangles = memberPrimitives(geometry, vertices, id, range)
        for (let item = 0; item < triangles.count; item++) triangles.grow(item, box)
        return padBox(box, this.padding, box)
      })
      this.reach = this.shapes.reduce((reach, shape) => Math.max(reach, reachOf(shape)), 0)
      moved = true
    }

    // three counts no version for a member that is given another geometry, so all are compared.
    const members = batchMembers(mesh)
    if (this.shapeIds.length !== members.length) {
      this.shapeIds = new Int32Array(members.length)
      moved = true
    }
    const { shapeIds } = this
    for (let item = 0; item < members.length; item++) {
      if (shapeIds[item] === members[item].geometryIndex) continue
      shapeIds[item] = members[item].geometryIndex
      moved = true
    }
    this.update(members.length, moved)
    return this
  }
}

const instances = /* @__PURE__ */ new IndexStore<Instances>()
const members = /* @__PURE__ */ new IndexStore<Members>()

export function instancesOf(mesh: InstancedMesh, padding: number): Instances {
  return instances.get(mesh, 0, () => new Instances()).follow(mesh, padding)
}

/** Includes deleted and hidden members. A BatchedMesh owns its geometry, and disposes it with itself. */
export function membersOf(mesh: BatchedMesh, padding: number): Members {
  return members.get(mesh.geometry, mesh.id, () => new Members()).follow(mesh, padding)
}
