import { Vector3 } from 'three'
import { gradientAt } from './gradient.ts'
import { GROUND, cellsEastOf, cellsSouthOf, type Heightfield } from './Heightfield.ts'

/** In cells. A point this near a line of the grid is on it, so rounding cannot push it off an edge or into a hole. */
export const ON_GRID = 1e-6

/** The weight above which a triangle's corner decides whether a point is in a hole. */
const HAS_A_SAY = 2 * ON_GRID

/** A place on the full-resolution surface. */
export interface Spot {
  /** In cells from the north-west corner. */
  x: number
  z: number
  faceIndex: number
  /** The triangle's texels, anticlockwise from above, and their barycentric weights. */
  corners: [number, number, number]
  weights: [number, number, number]
}

/** The triangle at a place given in cells, or at the nearest place on the grid. */
export function spotAt({ width, height }: Heightfield, cellsEast: number, cellsSouth: number): Spot {
  const x = Math.min(Math.max(cellsEast, 0), width - 1)
  const z = Math.min(Math.max(cellsSouth, 0), height - 1)
  const column = Math.min(Math.floor(x), width - 2)
  const row = Math.min(Math.floor(z), height - 2)
  const u = x - column
  const v = z - row
  const first = row * width + column
  const faceIndex = 2 * (first - row)
  if (u + v <= 1)
    return { x, z, faceIndex, corners: [first, first + width, first + 1], weights: [1 - u - v, v, u] }
  const corners: Spot['corners'] = [first + width, first + width + 1, first + 1]
  return { x, z, faceIndex: faceIndex + 1, corners, weights: [1 - u, u + v - 1, 1 - v] }
}

/** The triangle at local (x, z), or at the nearest place on the grid. */
export function spotUnder(field: Heightfield, x: number, z: number): Spot {
  return spotAt(field, cellsEastOf(field, x), cellsSouthOf(field, z))
}

/** A hole's rim is ground: only corners that have a say count. */
export function inHole({ holes }: Heightfield, { corners, weights }: Spot): boolean {
  return holes !== null && corners.some((texel, i) => holes[texel] !== GROUND && weights[i] > HAS_A_SAY)
}

/** The altitude at local (x, z); null outside the grid and in a hole. It makes no `Spot`, so it allocates nothing. */
export function heightAt(field: Heightfield, x: number, z: number): number | null {
  const { width, height, heights, holes } = field
  const cellsEast = cellsEastOf(field, x)
  const cellsSouth = cellsSouthOf(field, z)
  const east = Math.min(Math.max(cellsEast, 0), width - 1)
  const south = Math.min(Math.max(cellsSouth, 0), height - 1)
  if (!(Math.abs(east - cellsEast) <= ON_GRID && Math.abs(south - cellsSouth) <= ON_GRID)) return null
  const column = Math.min(Math.floor(east), width - 2)
  const row = Math.min(Math.floor(south), height - 2)
  const u = east - column
  const v = south - row
  const first = row * width + column
  const isSecond = u + v > 1
  const a = isSecond ? first + width : first
  const b = isSecond ? first + width + 1 : first + width
  const c = first + 1
  const ofB = isSecond ? u + v - 1 : v
  const ofC = isSecond ? 1 - v : u
  if (holes !== null) {
    if (holes[a] !== GROUND && 1 - ofB - ofC > HAS_A_SAY) return null
    if ((holes[b] !== GROUND && ofB > HAS_A_SAY) || (holes[c] !== GROUND && ofC > HAS_A_SAY)) return null
  }
  return heights[a] + (heights[b] - heights[a]) * ofB + (heights[c] - heights[a]) * ofC
}

export function altitudeOf({ heights }: Heightfield, { corners: [a, b, c], weights }: Spot): number {
  return heights[a] + (heights[b] - heights[a]) * weights[1] + (heights[c] - heights[a]) * weights[2]
}

/** The flat normal of the spot's triangle. */
export function faceNormalOf({ heights, cellX, cellZ }: Heightfield, { corners, faceIndex }: Spot): Vector3 {
  const a = heights[corners[0]]
  const b = heights[corners[1]]
  const c = heights[corners[2]]
  const second = faceIndex % 2 === 1
  return new Vector3((a - (second ? b : c)) / cellX, 1, ((second ? c : a) - b) / cellZ).normalize()
}

/** The smooth normal that shading uses: the Sobel normals of the corners, interpolated. */
export function normalOf(field: Heightfield, { corners, weights }: Spot): Vector3 {
  const normal = new Vector3()
  for (let i = 0; i < 3; i++) {
    const x = corners[i] % field.width
    const z = (corners[i] - x) / field.width
    const east = gradientAt(field, x, z, 1, 0)
    const south = gradientAt(field, x, z, 0, 1)
    const share = weights[i] / Math.sqrt(east * east + south * south + 1)
    normal.x -= east * share
    normal.y += share
    normal.z -= south * share
  }
  return normal.normalize()
}
