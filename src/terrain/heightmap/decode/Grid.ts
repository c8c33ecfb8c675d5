import type { Steps } from '../../../tasks/steps.ts'
import type { Turn } from './Raster.ts'

/** Heights row by row, with NaN for no data. */
export interface Grid {
  width: number
  height: number
  data: Float32Array<ArrayBuffer>
}

export interface Range {
  min: number
  max: number
}

/** Calls `visit` with the first cell of each row and the one after its last. Engines optimise a loop there best. */
export function* eachRow(
  { width, height }: { width: number; height: number },
  visit: (first: number, end: number) => void,
): Steps<void> {
  for (let row = 0; row < height; row++) yield visit(row * width, (row + 1) * width)
}

/** `min` is above `max` if there are no heights. */
export function* rangeOf(grid: { width: number; height: number; data: ArrayLike<number> }): Steps<Range> {
  const { data } = grid
  const range = { min: Infinity, max: -Infinity }
  yield* eachRow(grid, (first, end) => {
    let { min, max } = range
    for (let cell = first; cell < end; cell++) {
      const value = data[cell]
      if (value < min) min = value
      if (value > max) max = value
    }
    range.min = min
    range.max = max
  })
  return range
}

export function* rescale(grid: Grid, scale: number, offset = 0): Steps<void> {
  const { data } = grid
  if (scale === 1 && offset === 0) return
  yield* eachRow(grid, (first, end) => {
    for (let cell = first; cell < end; cell++) data[cell] = data[cell] * scale + offset
  })
}

export function* turnGrid(grid: Grid, { swapAxes, flipX, flipY }: Turn): Steps<Grid> {
  if (!swapAxes && !flipX && !flipY) return grid
  const [width, height] = swapAxes ? [grid.height, grid.width] : [grid.width, grid.height]
  const [stepX, stepY] = swapAxes ? [grid.width, 1] : [1, grid.width]
  const turned = { width, height, data: new Float32Array(width * height) }
  yield* eachRow(turned, (first) => {
    const y = flipY ? height - 1 - first / width : first / width
    for (let x = 0; x < width; x++) {
      turned.data[first + x] = grid.data[(flipX ? width - 1 - x : x) * stepX + y * stepY]
    }
  })
  return turned
}

/** The share of cell `index` that lies between `from` and `to`. */
const overlap = (index: number, from: number, to: number): number =>
  Math.min(index + 1, to) - Math.max(index, from)

/** Fits a grid within `maxSize` a side. Each new cell is the mean of the heights that it covers, as in GDAL. */
export function* scaleDown(grid: Grid, maxSize = Infinity): Steps<Grid> {
  const shrink = maxSize / Math.max(grid.width, grid.height)
  if (shrink >= 1) return grid
  const [width, height] = [grid.width, grid.height].map((side) =>
    Math.min(side, Math.max(2, Math.round(side * shrink))),
  )
  const source = grid.data
  const meanOver = (left: number, right: number, top: number, bottom: number): number => {
    let [sum, area] = [0, 0]
    for (let y = Math.floor(top); y < bottom; y++) {
      for (let x = Math.floor(left); x < right; x++) {
        const value = source[y * grid.width + x]
        if (Number.isNaN(value)) continue
        const weight = overlap(x, left, right) * overlap(y, top, bottom)
        sum += value * weight
        area += weight
      }
    }
    return sum / area
  }

  const edgeX = (x: number): number => (x * grid.width) / width
  const edgeY = (y: number): number => (y * grid.height) / height
  const data = new Float32Array(width * height)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      data[y * width + x] = meanOver(edgeX(x), edgeX(x + 1), edgeY(y), edgeY(y + 1))
      if (x % 64 === 0) yield
    }
  }
  return { width, height, data }
}
