import { show } from '../../units/PickError.ts'
import { checkNumber, checkPositive } from '../check.ts'
import { MAX_SIDE, type Heightmap } from '../heightmap/Heightmap.ts'
import { TerrainError } from '../TerrainError.ts'
import { lastColumn, lastRow, type TerrainRectangle } from './rectangle.ts'

/**
 * Heights in local units, one at each texel. Texel (x, z) lies at x cells east and z cells south of the
 * north-west corner. A cell's two triangles meet on its north-east to south-west diagonal, as in three's
 * PlaneGeometry, and a triangle with a corner in a hole does not exist.
 */
export interface Heightfield extends Layout {
  /** All finite: a hole holds a stand-in height (see holes.ts), so that coarse triangles can pass over it. */
  heights: Float32Array<ArrayBuffer>
  /** `GROUND`, `HOLE` or `REMOTE_HOLE`. Null until the first hole. */
  holes: Uint8Array<ArrayBuffer> | null
  holeCount: number
  /** The height that each hole had before it was cut, and NaN elsewhere. Null until the first cut. */
  buried: Float32Array<ArrayBuffer> | null
  min: number
  max: number
}

export const GROUND = 0
export const HOLE = 1
/** A hole so far from any ground that no triangle which shows has it for a corner. */
export const REMOTE_HOLE = 2

/** How a heightmap is laid out in local space. */
export interface Layout {
  width: number
  height: number
  cellX: number
  cellZ: number
  heightScale: number
}

export function checkGrid(
  name: string,
  grid: { width: number; height: number; data: ArrayLike<number> },
  min: number,
): void {
  const { width, height, data } = grid
  if (width > MAX_SIDE || height > MAX_SIDE) {
    const message = `The ${name} is ${width}×${height}, and the limit is ${MAX_SIDE} a side. Resample or split it.`
    throw new TerrainError('too-large', message)
  }
  checkNumber(`The ${name}'s width`, width, { min, whole: true })
  checkNumber(`The ${name}'s height`, height, { min, whole: true })
  if (data?.length === width * height) return
  const message = `The ${name} is ${width}×${height}, so its data must hold ${width * height} values; got ${show(data?.length)}.`
  throw new TerrainError('invalid-option', message)
}

function checkPair(name: string, pair: readonly number[]): number[] {
  if (pair?.length !== 2)
    throw new TerrainError('invalid-option', `${name} must be [x, z]; got ${show(pair)}.`)
  return [checkPositive(`${name}[0]`, pair[0]), checkPositive(`${name}[1]`, pair[1])]
}

export function layOut(heightmap: Heightmap, size?: readonly number[], heightScale?: number): Layout {
  checkGrid('heightmap', heightmap, 2)
  const { width, height, cellSize = [1, 1], normalized } = heightmap
  const [cellX, cellZ] =
    size === undefined
      ? checkPair('cellSize', cellSize)
      : checkPair('size', size).map((side, axis) => side / ((axis === 0 ? width : height) - 1))
  const fallback = normalized ? (size?.[0] ?? cellX * (width - 1)) / 10 : 1
  return { width, height, cellX, cellZ, heightScale: checkNumber('heightScale', heightScale ?? fallback) }
}

/** Level ground at 0. */
export function createHeightfield({ width, height, cellX, cellZ, heightScale }: Layout): Heightfield {
  const heights = new Float32Array(width * height)
  return {
    width,
    height,
    cellX,
    cellZ,
    heightScale,
    heights,
    holes: null,
    holeCount: 0,
    buried: null,
    min: 0,
    max: 0,
  }
}

/** Brings `holes` into line with an area whose heights were just written, in which a hole is not finite. */
export function markHoles(field: Heightfield, area: TerrainRectangle): void {
  const { heights, width } = field
  let { holes } = field
  for (let z = area.row; z <= lastRow(area); z++) {
    for (let i = z * width + area.column, end = z * width + lastColumn(area); i <= end; i++) {
      const isHole = !Number.isFinite(heights[i])
      const wasHole = holes !== null && holes[i] !== GROUND
      if (isHole === wasHole) continue
      holes = field.holes ??= new Uint8Array(heights.length)
      holes[i] = isHole ? HOLE : GROUND
      field.holeCount += isHole ? 1 : -1
    }
  }
}

/** The grid's column at a local x, with its fraction. */
export const cellsEastOf = ({ cellX, width }: Layout, x: number): number => x / cellX + (width - 1) / 2

/** The grid's row at a local z, with its fraction. */
export const cellsSouthOf = ({ cellZ, height }: Layout, z: number): number => z / cellZ + (height - 1) / 2

/** The local x of a column. */
export const xOf = ({ cellX, width }: Layout, column: number): number => (column - (width - 1) / 2) * cellX

/** The local z of a row. */
export const zOf = ({ cellZ, height }: Layout, row: number): number => (row - (height - 1) / 2) * cellZ
