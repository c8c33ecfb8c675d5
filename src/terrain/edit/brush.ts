import type { Vector3Like } from 'three'
import { show } from '../../units/PickError.ts'
import { checkNumber, checkObject, checkPositive } from '../check.ts'
import { cellsEastOf, cellsSouthOf, xOf, zOf, type Layout } from '../ground/Heightfield.ts'
import { between, sizeOf, tilesOf, type TerrainRectangle } from '../ground/rectangle.ts'
import { TerrainError } from '../TerrainError.ts'

/** Where a brush touches the ground, in local units: at a point, along a segment, or along a line of points. */
export type BrushPlace =
  | {
      x: number
      z: number
      /** `[x, z]`: sweeps the brush to there. Default: a single dab. */
      to?: readonly number[]
      path?: undefined
    }
  | {
      /** Sweeps the brush along these points. Only `flatten` reads their `y`. */
      path: readonly Vector3Like[]
      x?: number
      z?: number
      to?: undefined
    }

export const PLACE_FIELDS = ['x', 'z', 'to', 'path', 'radius']

export interface Brush {
  /** One point or more. */
  line: readonly Vector3Like[]
  radius: number
  hardness: number
}

/** What a brush does to the texels of one area, row by row. */
export interface Footprint {
  area: TerrainRectangle
  /** From 0 to 1. */
  strengths: Float64Array
  /** The `y` of the nearest place on the brush's line. */
  altitudes: Float64Array
}

/** A sweep is worked out in tiles, so that a long diagonal costs its length and not its bounding box. */
const TILE = 64

function lineOf(name: string, place: BrushPlace): readonly Vector3Like[] {
  const { x, z, to, path } = place
  if (path === undefined) {
    const start = { x: checkNumber(`${name}'s x`, x), y: 0, z: checkNumber(`${name}'s z`, z) }
    if (to === undefined) return [start]
    if (to?.length !== 2)
      throw new TerrainError('invalid-option', `${name}'s to must be [x, z]; got ${show(to)}.`)
    return [
      start,
      { x: checkNumber(`${name}'s to[0]`, to[0]), y: 0, z: checkNumber(`${name}'s to[1]`, to[1]) },
    ]
  }
  if (to !== undefined)
    throw new TerrainError('invalid-option', `${name} takes either to or path, but not both.`)
  if (!Array.isArray(path) || path.length === 0) {
    throw new TerrainError('invalid-option', `${name}'s path must be a list of points; got ${show(path)}.`)
  }
  path.forEach((point: Vector3Like, i) => {
    checkObject(`${name}'s path[${i}]`, point)
    for (const axis of ['x', 'y', 'z'] as const) checkNumber(`${name}'s path[${i}].${axis}`, point[axis])
  })
  return path
}

/** `name` is the method's, for errors. */
export function checkBrush(name: string, place: BrushPlace & { radius: number }, hardness: number): Brush {
  return {
    line: lineOf(name, place),
    radius: checkPositive(`${name}'s radius`, place.radius),
    hardness: checkNumber(`${name}'s hardness`, hardness, { min: 0, max: 1 }),
  }
}

class Segment {
  readonly from: Vector3Like
  readonly dx: number
  readonly dy: number
  readonly dz: number

  constructor(from: Vector3Like, to: Vector3Like) {
    this.from = from
    this.dx = to.x - from.x
    this.dy = to.y - from.y
    this.dz = to.z - from.z
  }

  /** How far along it the nearest place to (x, z) is, from 0 to 1. */
  shareAt(x: number, z: number): number {
    const { from, dx, dz } = this
    const along = (x - from.x) * dx + (z - from.z) * dz
    return along <= 0 ? 0 : Math.min(along / (dx * dx + dz * dz), 1)
  }

  distanceTo(x: number, z: number): number {
    const share = this.shareAt(x, z)
    const east = x - this.from.x - share * this.dx
    const south = z - this.from.z - share * this.dz
    return Math.sqrt(east * east + south * south)
  }
}

/** Full out to `hardness × radius`, then easing off to nothing at `radius`. */
function strengthAt(distance: number, { radius, hardness }: Brush): number {
  if (!(distance < radius)) return 0
  if (distance <= hardness * radius) return 1
  const nearness = (radius - distance) / (radius - hardness * radius)
  return nearness * nearness * (3 - 2 * nearness)
}

/** The texels that the brush can reach, cut to the grid. */
function reachOf(grid: Layout, { line, radius }: Brush): TerrainRectangle {
  const least = (axis: 'x' | 'z'): number => line.reduce((low, point) => Math.min(low, point[axis]), Infinity)
  const most = (axis: 'x' | 'z'): number =>
    line.reduce((high, point) => Math.max(high, point[axis]), -Infinity)
  return between(
    Math.max(Math.ceil(cellsEastOf(grid, least('x') - radius)), 0),
    Math.max(Math.ceil(cellsSouthOf(grid, least('z') - radius)), 0),
    Math.min(Math.floor(cellsEastOf(grid, most('x') + radius)), grid.width - 1),
    Math.min(Math.floor(cellsSouthOf(grid, most('z') + radius)), grid.height - 1),
  )
}

function footprintIn(area: TerrainRectangle, grid: Layout, brush: Brush, segments: Segment[]): Footprint {
  const strengths = new Float64Array(sizeOf(area))
  const altitudes = new Float64Array(sizeOf(area))
  for (let row = 0, i = 0; row < area.height; row++) {
    const z = zOf(grid, area.row + row)
    for (let column = 0; column < area.width; column++, i++) {
      const x = xOf(grid, area.column + column)
      let nearest = segments[0]
      let least = Infinity
      for (const segment of segments) {
        const distance = segment.distanceTo(x, z)
        if (!(distance < least)) continue
        nearest = segment
        least = distance
      }
      strengths[i] = strengthAt(least, brush)
      altitudes[i] = nearest.from.y + nearest.dy * nearest.shareAt(x, z)
    }
  }
  return { area, strengths, altitudes }
}

/** The brush's footprint, in areas that do not overlap. A sweep touches each texel once, however it winds. */
export function* footprintsOf(grid: Layout, brush: Brush): Generator<Footprint> {
  const { line, radius } = brush
  const ends = line.length > 1 ? line.slice(1) : line
  const segments = ends.map((end, i) => new Segment(line[i], end))
  for (const area of tilesOf(reachOf(grid, brush), TILE)) {
    const x = xOf(grid, area.column + (area.width - 1) / 2)
    const z = zOf(grid, area.row + (area.height - 1) / 2)
    const reach = radius + Math.hypot(area.width * grid.cellX, area.height * grid.cellZ) / 2
    const near = segments.filter((segment) => segment.distanceTo(x, z) <= reach)
    if (near.length > 0) yield footprintIn(area, grid, brush, near)
  }
}
