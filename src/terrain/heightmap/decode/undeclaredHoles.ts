import type { Steps } from '../../../tasks/steps.ts'
import { eachRow, type Grid, type Range } from './Grid.ts'

/** What tools write for no data, often without saying so. -10000 is black in Terrain-RGB. */
const MARKERS = new Set(
  [
    [-999, -8888, -9999, -9999.9, -10000, -99999, -999999, -9999999, 9999, 99999, 999999, 9999999],
    [-32767, -32768, 32767, 65535, -(2 ** 31), 2 ** 31],
  ]
    .flat()
    .map(Math.fround),
)
/** Any round value beyond these is suspect too: no ground on Earth has it in metres or, above the sea, in feet. */
const [DEEPEST, HIGHEST] = [-11100, 30000]
/** The least step down from a patch to the ground around it, as a share of its value. */
const LEAST_CLIFF = { marker: 0.05, other: 0.75 }
/** How many times that step exceeds the next one outwards. */
const CLIFF_OVER_SLOPE = 4

const isFarOut = (value: number): boolean => value <= -999 || value >= 9999

/** Whether heights in this range may hold a marker at all. Most ground does not, and is spared the search. */
export const reachesMarkers = ({ min, max }: Range): boolean => isFarOut(min) || isFarOut(max)

/** The cells of one value that touch each other, and the mean steps from its border outwards. */
interface Patch {
  cells: number[]
  /** To the cells around it. NaN if there are none. */
  cliff: number
  /** From those cells to the next. */
  slope: number
}

function* tracePatch({ width, data }: Grid, start: number, seen: Uint8Array): Steps<Patch> {
  const value = data[start]
  const cells = [start]
  const sums = { cliff: 0, slope: 0, border: 0 }
  const heightAt = (cell: number, x: number): number => (x >= 0 && x < width ? (data[cell] ?? NaN) : NaN)
  const look = (from: number, dx: number, dy: number): void => {
    const [step, x] = [dy * width + dx, from % width]
    const near = heightAt(from + step, x + dx)
    if (near === value && !seen[from + step]) {
      seen[from + step] = 1
      cells.push(from + step)
    }
    if (near === value || Number.isNaN(near) || MARKERS.has(near)) return
    const far = heightAt(from + 2 * step, x + 2 * dx)
    sums.cliff += Math.abs(near - value)
    if (far !== value && !MARKERS.has(far)) sums.slope += Math.abs(far - near) || 0
    sums.border++
  }
  seen[start] = 1
  for (let at = 0; at < cells.length; at++) {
    look(cells[at], -1, 0)
    look(cells[at], 1, 0)
    look(cells[at], 0, -1)
    look(cells[at], 0, 1)
    if (at % 4096 === 0) yield
  }
  return { cells, cliff: sums.cliff / sums.border, slope: sums.slope / sums.border }
}

/**
 * Makes holes of the no-data values that a file does not declare. The neighbours tell: ground reaches a value
 * along a slope, and a marker stands on a cliff.
 */
export function* openUndeclaredHoles(grid: Grid, scale = 1): Steps<void> {
  const { width, height, data } = grid
  const isSuspect = (cell: number): boolean => {
    const value = data[cell]
    if (MARKERS.has(value)) return true
    if (!(value * scale < DEEPEST || value * scale > HIGHEST)) return false
    // In millimetres all the ground is out here, so only the edge of a cliff starts a search.
    const isFar = (step: number): boolean =>
      Math.abs(data[cell + step] - value) > LEAST_CLIFF.other * Math.abs(value)
    const isOnCliff = isFar(-1) || isFar(1) || isFar(-width) || isFar(width)
    return isOnCliff && Math.fround(Number(value.toPrecision(2))) === value
  }

  const suspectRows: number[] = []
  yield* eachRow(grid, (first, end) => {
    for (let cell = first; cell < end; cell++) {
      const value = data[cell]
      if (isFarOut(value) && isSuspect(cell)) return void suspectRows.push(first)
    }
  })
  if (suspectRows.length === 0) return

  const seen = new Uint8Array(width * height)
  for (const first of suspectRows) {
    for (let cell = first; cell < first + width; cell++) {
      const value = data[cell]
      if (seen[cell] || !isFarOut(value) || !isSuspect(cell)) continue
      const { cells, cliff, slope } = yield* tracePatch(grid, cell, seen)
      const least = Math.abs(value) * (MARKERS.has(value) ? LEAST_CLIFF.marker : LEAST_CLIFF.other)
      const isGround = cliff < least || cliff < CLIFF_OVER_SLOPE * slope
      if (!isGround) for (const hole of cells) data[hole] = NaN
    }
    yield
  }
}
