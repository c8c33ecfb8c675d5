import { show } from '../../units/PickError.ts'
import { checkNumber, checkPositive } from '../check.ts'
import { MAX_SIDE, type Heightmap } from '../heightmap/Heightmap.ts'
import type { Steps } from '../steps.ts'
import { TerrainError } from '../TerrainError.ts'

/**
 * Heights in local units, one at each texel. Texel (x, z) lies at x cells east and z cells south of the
 * north-west corner. A cell's two triangles meet on its north-east to south-west diagonal, as in three's
 * PlaneGeometry, and a triangle with a corner in a hole does not exist.
 */
export interface Heightfield extends Layout {
  /** All finite: a hole holds a height like those around it, so coarse triangles can pass over it. */
  heights: Float32Array<ArrayBuffer>
  /** 1 where there is no data; null if there is data everywhere. */
  holes: Uint8Array<ArrayBuffer> | null
  min: number
  max: number
}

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

/** Whether `field` has this layout and, if any is given, is what this data would give. */
export function holds(field: Heightfield, layout: Layout, data?: ArrayLike<number>): boolean {
  if (Object.entries(layout).some(([key, value]) => field[key as keyof Layout] !== value)) return false
  if (!data) return true
  const { heights, holes, heightScale } = field
  for (let i = 0; i < heights.length; i++) {
    if (holes?.[i] ? Number.isFinite(data[i]) : heights[i] !== Math.fround(data[i] * heightScale))
      return false
  }
  return true
}

/** Gives each NaN the mean of the smallest aligned block around it that has data. */
function* fill(heights: Float32Array, width: number, height: number): Steps<void> {
  const coarseWidth = (width + 1) >> 1
  const coarseHeight = (height + 1) >> 1
  const coarse = new Float32Array(coarseWidth * coarseHeight)
  const counts = new Uint8Array(coarse.length)
  for (let z = 0; z < height; z++) {
    for (let x = 0; x < width; x++) {
      const value = heights[z * width + x]
      const block = (z >> 1) * coarseWidth + (x >> 1)
      if (!Number.isNaN(value)) coarse[block] += (value - coarse[block]) / ++counts[block]
    }
    yield
  }
  if (coarse.length > 1 && counts.includes(0)) {
    for (let block = 0; block < coarse.length; block++) if (counts[block] === 0) coarse[block] = NaN
    yield* fill(coarse, coarseWidth, coarseHeight)
  }
  for (let z = 0; z < height; z++) {
    for (let x = 0, i = z * width; x < width; x++, i++) {
      if (Number.isNaN(heights[i])) heights[i] = coarse[(z >> 1) * coarseWidth + (x >> 1)]
    }
    yield
  }
}

function readRow(field: Heightfield, data: ArrayLike<number>, z: number): void {
  const { heights, width, heightScale } = field
  let { min, max } = field
  for (let i = z * width, end = i + width; i < end; i++) {
    const value = Math.fround(data[i] * heightScale)
    if (Number.isFinite(value)) {
      heights[i] = value
      if (value < min) min = value
      if (value > max) max = value
    } else {
      heights[i] = NaN
      field.holes ??= new Uint8Array(heights.length)
      field.holes[i] = 1
    }
  }
  field.min = min
  field.max = max
}

export function* buildHeightfield(data: ArrayLike<number>, layout: Layout): Steps<Heightfield> {
  const { width, height, cellX, cellZ, heightScale } = layout
  const heights = new Float32Array(width * height)
  const field: Heightfield = {
    width,
    height,
    cellX,
    cellZ,
    heightScale,
    heights,
    holes: null,
    min: Infinity,
    max: -Infinity,
  }
  for (let z = 0; z < height; z++) yield readRow(field, data, z)
  if (field.holes) yield* fill(heights, width, height)
  if (field.min > field.max) field.min = field.max = 0
  return field
}
