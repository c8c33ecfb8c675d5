import { MathUtils, type Vector3 } from 'three'
import { withRoom } from './withRoom.ts'

/** A cell is this many tolerances wide, so that few positions lie near enough to a wall to look beyond it. */
const CELL_WIDTH = 64
const NONE = -1

/** Numbers positions from 0, and gives the same number to those that differ only by rounding. */
export class Welder {
  count = 0
  /** x, y and z of each number. */
  private coordinates: Float64Array
  private readonly tolerance: number
  private readonly cellsPerUnit: number
  /** A hash table of cells: each bucket's latest number and, for each number, the one before it there. */
  private buckets: Int32Array
  private earlier: Int32Array

  /** It makes room for so many `expected` positions at once, and grows beyond that. */
  constructor(tolerance: number, expected = 1) {
    this.coordinates = new Float64Array(3 * expected)
    this.earlier = new Int32Array(expected)
    this.buckets = new Int32Array(MathUtils.ceilPowerOfTwo(2 * expected + 2)).fill(NONE)
    this.tolerance = tolerance
    this.cellsPerUnit = 1 / (CELL_WIDTH * tolerance)
  }

  numberOf(position: Vector3): number {
    const known = this.find(position)
    if (known !== NONE) return known
    this.coordinates = withRoom(this.coordinates, 3 * this.count + 3)
    this.earlier = withRoom(this.earlier, this.count + 1)
    position.toArray(this.coordinates, 3 * this.count)
    if (this.count * 2 > this.buckets.length) {
      this.buckets = new Int32Array(this.buckets.length * 4).fill(NONE)
      for (let number = 0; number < this.count; number++) this.file(number)
    }
    this.file(this.count)
    return this.count++
  }

  read(number: number, target: Vector3): Vector3 {
    return target.fromArray(this.coordinates, number * 3)
  }

  /** -1 for a position that has no number yet. */
  find({ x, y, z }: Vector3): number {
    const { tolerance, coordinates } = this
    for (let i = this.cellOf(x - tolerance), lastI = this.cellOf(x + tolerance); i <= lastI; i++) {
      for (let j = this.cellOf(y - tolerance), lastJ = this.cellOf(y + tolerance); j <= lastJ; j++) {
        for (let k = this.cellOf(z - tolerance), lastK = this.cellOf(z + tolerance); k <= lastK; k++) {
          for (let at = this.buckets[this.bucketOf(i, j, k)]; at !== NONE; at = this.earlier[at]) {
            const isSame =
              Math.abs(coordinates[at * 3] - x) <= tolerance &&
              Math.abs(coordinates[at * 3 + 1] - y) <= tolerance &&
              Math.abs(coordinates[at * 3 + 2] - z) <= tolerance
            if (isSame) return at
          }
        }
      }
    }
    return NONE
  }

  private file(number: number): void {
    const { coordinates } = this
    const bucket = this.bucketOf(
      this.cellOf(coordinates[number * 3]),
      this.cellOf(coordinates[number * 3 + 1]),
      this.cellOf(coordinates[number * 3 + 2]),
    )
    this.earlier[number] = this.buckets[bucket]
    this.buckets[bucket] = number
  }

  /** A 32-bit number, whatever the coordinate. */
  private cellOf(coordinate: number): number {
    return Math.round(coordinate * this.cellsPerUnit) | 0
  }

  private bucketOf(i: number, j: number, k: number): number {
    const hash = Math.imul(i, 0x9e3779b1) ^ Math.imul(j, 0x85ebca6b) ^ Math.imul(k, 0xc2b2ae35)
    return (hash ^ (hash >>> 15)) & (this.buckets.length - 1)
  }
}
