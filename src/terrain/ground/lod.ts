import { Box3, Frustum, Matrix4, type Camera } from 'three'
import type { Heightfield } from './Heightfield.ts'
import { PATCH_CELLS, PATCH_LEVEL, blockBounds, type Quadtree } from './quadtree.ts'

/** With 2,048 triangles each, a frame stays under a million. */
export const MAX_PATCHES = 480

/** Pixels. Errors are upper bounds, and the true error is about half. */
const TOLERANCE = 2

/** West, east, north and south, in the order of a patch's edge bits. */
const SIDES = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
]

/** Chooses the patches that show a heightfield to a camera. It allocates nothing after construction. */
export class PatchSelection {
  /**
   * From the low bits up: column (8) and row (8) of the block, its level above `PATCH_LEVEL` (4), and a bit
   * for each side whose neighbour is a level coarser.
   */
  readonly patches: Int32Array
  count = 0
  /** How far below the ground a patch may reach. */
  skirtDepth = 0
  readonly #field: Heightfield
  readonly #levels: Quadtree
  /** By level and block: whether its children are drawn in its place. */
  readonly #split: Uint8Array[]
  readonly #toClip = new Matrix4()
  readonly #frustum = new Frustum()
  readonly #box = new Box3()
  /** Pixels that a unit of height covers at a clip w of 1, over the tolerance. */
  #magnification = 0
  #leaves = 0

  constructor(field: Heightfield, levels: Quadtree, patches: Int32Array) {
    this.#field = field
    this.#levels = levels
    this.#split = levels.map(({ errors }) => new Uint8Array(errors.length))
    this.patches = patches
  }

  /** `height` is the viewport's, in pixels. Past `MAX_PATCHES`, the tolerance grows until they suffice. */
  select(camera: Camera, toWorld: Matrix4, height: number): void {
    const { projectionMatrix, matrixWorldInverse, coordinateSystem, reversedDepth } = camera
    this.#toClip.multiplyMatrices(projectionMatrix, matrixWorldInverse).multiply(toWorld)
    this.#frustum.setFromProjectionMatrix(this.#toClip, coordinateSystem, reversedDepth)
    const up = Math.hypot(toWorld.elements[4], toWorld.elements[5], toWorld.elements[6])
    // A projection that holds a turn of the view, as a map's or a ray's does, spreads this over its row.
    const { 1: fromX, 5: fromY, 9: fromZ } = projectionMatrix.elements
    this.#magnification = (Math.hypot(fromX, fromY, fromZ) * up * height) / 2 / TOLERANCE
    const top = this.#levels.length - 1
    for (let tries = 0; tries < 64; tries++, this.#magnification *= 0.85) {
      for (const split of this.#split) split.fill(0)
      this.count = this.#leaves = 0
      this.#refine(top, 0, 0)
      if (this.#leaves > MAX_PATCHES) continue
      this.#collect(top, 0, 0)
      if (this.count <= MAX_PATCHES) return
    }
    this.count = Math.min(this.count, MAX_PATCHES)
  }

  /** The local bounds of a selected patch. The box is reused. */
  boundsOf(index: number): Box3 {
    const patch = this.patches[index]
    return this.#bounds(((patch >> 16) & 15) + PATCH_LEVEL, patch & 255, (patch >> 8) & 255)
  }

  #bounds(level: number, column: number, row: number): Box3 {
    const box = blockBounds(this.#field, this.#levels, level, column, row, this.#box)
    const { columns, errors } = this.#levels[level]
    // Without holes, a patch's vertices are among the block's own heights.
    const margin = this.#field.holeCount > 0 ? errors[row * columns + column] : 0
    box.min.y -= margin + this.skirtDepth
    box.max.y += margin
    return box
  }

  #exists(level: number, column: number, row: number): boolean {
    return column >= 0 && row >= 0 && column < this.#levels[level].columns && row < this.#levels[level].rows
  }

  #inView(level: number, column: number, row: number): boolean {
    if (!this.#exists(level, column, row)) return false
    const box = this.#bounds(level, column, row)
    return !box.isEmpty() && this.#frustum.intersectsBox(box)
  }

  #refine(level: number, column: number, row: number): void {
    if (this.#leaves > MAX_PATCHES || !this.#inView(level, column, row)) return
    const { min, max } = this.#box
    const m = this.#toClip.elements
    const nearest =
      m[3] * (m[3] > 0 ? min.x : max.x) +
      m[7] * (m[7] > 0 ? min.y : max.y) +
      m[11] * (m[11] > 0 ? min.z : max.z) +
      m[15]
    const { errors, columns } = this.#levels[level]
    if (!(errors[row * columns + column] * this.#magnification > Math.max(nearest, 0))) {
      this.#leaves++
      return
    }
    this.#divide(level, column, row)
    for (let child = 0; child < 4; child++)
      this.#refine(level - 1, column * 2 + (child & 1), row * 2 + (child >> 1))
  }

  /** Also divides whatever would otherwise lie two levels coarser beside the children. */
  #divide(level: number, column: number, row: number): void {
    const block = row * this.#levels[level].columns + column
    if (this.#split[level][block]) return
    this.#split[level][block] = 1
    if (level + 1 === this.#levels.length) return
    this.#divide(level + 1, column >> 1, row >> 1)
    for (const side of SIDES) {
      const x = column + side[0]
      const z = row + side[1]
      if (this.#exists(level, x, z)) this.#divide(level + 1, x >> 1, z >> 1)
    }
  }

  #isSplit(level: number, column: number, row: number): boolean {
    return this.#split[level][row * this.#levels[level].columns + column] === 1
  }

  #collect(level: number, column: number, row: number): void {
    if (!this.#inView(level, column, row)) return
    if (this.#isSplit(level, column, row)) {
      // Roughly near to far, so that the depth test spares the shading of hidden ground.
      const m = this.#toClip.elements
      const nearest = ((m[3] || m[2]) < 0 ? 1 : 0) | ((m[11] || m[10]) < 0 ? 2 : 0)
      for (let turn = 0; turn < 4; turn++) {
        this.#collect(level - 1, column * 2 + ((turn ^ nearest) & 1), row * 2 + ((turn ^ nearest) >> 1))
      }
      return
    }
    let patch = column | (row << 8) | ((level - PATCH_LEVEL) << 16)
    for (let side = 0; side < 4; side++) {
      const x = column + SIDES[side][0]
      const z = row + SIDES[side][1]
      if (this.#exists(level, x, z) && !this.#isSplit(level + 1, x >> 1, z >> 1)) patch |= 1 << (20 + side)
    }
    if (this.count < MAX_PATCHES) this.patches[this.count] = patch
    this.count++
  }
}

/** The triangles of one patch, as indexes into its rows of `PATCH_CELLS + 1` vertices. */
export function patchIndexes(): number[] {
  const indexes: number[] = []
  const stride = PATCH_CELLS + 1
  for (let cell = 0; cell < PATCH_CELLS * PATCH_CELLS; cell++) {
    const first = cell + Math.floor(cell / PATCH_CELLS)
    indexes.push(first, first + stride, first + 1, first + stride, first + stride + 1, first + 1)
  }
  return indexes
}
