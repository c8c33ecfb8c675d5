// The places where something may stand: random, never closer than a spacing, and fixed by the seed alone.
//
// The plane is cut into squares of one spacing, each with at most one site. Squares are filled in four rounds, by
// whether their column and row are even. Those of one round do not touch, so they cannot crowd each other, and each
// has only to avoid its neighbours of earlier rounds. Any area can therefore be worked out by itself.
import { hashTexel } from '../rules/noise.ts'

/** A rectangle of ground in local units, edges included. */
export interface Area {
  minX: number
  minZ: number
  maxX: number
  maxZ: number
}

/** Gets a site and the square that it lies in, which names it. */
export type SiteVisitor = (x: number, z: number, column: number, row: number) => void

/** Squares along the side of a block, which is worked out at once. It is even. */
const BLOCK = 64
/** A square's site depends on squares up to three away. One more keeps even squares even. */
const MARGIN = 4
const SIDE = BLOCK + 2 * MARGIN
/** How many places a square tries before it stays empty. */
const TRIES = 6
/** Whether each round's columns and rows are odd. */
const ROUNDS = [
  [0, 0],
  [1, 1],
  [1, 0],
  [0, 1],
]

/** A square's `draw`th random number, between 0 and 1. Sites use the draws from 0 up. */
export function randomAt(column: number, row: number, seed: number, draw: number): number {
  const stream = Math.imul(seed, 0x9e3779b1) ^ Math.imul(draw + 16, 0x7feb352d)
  return (hashTexel(column, row, stream) + 0.5) / 2 ** 16
}

/** Sites in squares from the block's corner. NaN is an empty square, which is near to nothing. */
interface Block {
  xs: Float64Array
  zs: Float64Array
}

function isCrowded({ xs, zs }: Block, square: number, x: number, z: number): boolean {
  for (let row = square - SIDE; row <= square + SIDE; row += SIDE) {
    for (let other = row - 1; other <= row + 1; other++) {
      if ((xs[other] - x) ** 2 + (zs[other] - z) ** 2 <= 1) return true
    }
  }
  return false
}

/** Fills `columns × rows` squares from (`west`, `north`) on, which are even. The margin's sites are not final. */
function fill(block: Block, west: number, north: number, columns: number, rows: number, seed: number): void {
  block.xs.fill(NaN)
  for (const [oddColumn, oddRow] of ROUNDS) {
    for (let row = 2 - oddRow; row < rows - 1; row += 2) {
      for (let column = 2 - oddColumn; column < columns - 1; column += 2) {
        const square = row * SIDE + column
        for (let draw = 0; draw < 2 * TRIES && Number.isNaN(block.xs[square]); draw += 2) {
          const x = column + randomAt(west + column, north + row, seed, draw)
          const z = row + randomAt(west + column, north + row, seed, draw + 1)
          if (isCrowded(block, square, x, z)) continue
          block.xs[square] = x
          block.zs[square] = z
        }
      }
    }
  }
}

const evenSquareAt = (place: number, spacing: number): number => 2 * Math.floor(place / spacing / 2)

export function visitSites(area: Area, spacing: number, seed: number, visit: SiteVisitor): void {
  const block = { xs: new Float64Array(SIDE * SIDE), zs: new Float64Array(SIDE * SIDE) }
  const [lastColumn, lastRow] = [area.maxX, area.maxZ].map((place) => Math.floor(place / spacing))
  for (let firstRow = evenSquareAt(area.minZ, spacing); firstRow <= lastRow; firstRow += BLOCK) {
    for (let first = evenSquareAt(area.minX, spacing); first <= lastColumn; first += BLOCK) {
      const [west, north] = [first - MARGIN, firstRow - MARGIN]
      const columns = Math.min(BLOCK, lastColumn - first + 1)
      const rows = Math.min(BLOCK, lastRow - firstRow + 1)
      fill(block, west, north, columns + 2 * MARGIN, rows + 2 * MARGIN, seed)
      for (let row = MARGIN; row < MARGIN + rows; row++) {
        for (let column = MARGIN; column < MARGIN + columns; column++) {
          const x = (west + block.xs[row * SIDE + column]) * spacing
          const z = (north + block.zs[row * SIDE + column]) * spacing
          const isInside = x >= area.minX && x <= area.maxX && z >= area.minZ && z <= area.maxZ
          if (isInside) visit(x, z, west + column, north + row)
        }
      }
    }
  }
}
