import type { Ray } from 'three'
import { cellsEastOf, cellsSouthOf, type Heightfield } from './Heightfield.ts'
import { FINEST_LEVEL, type Quadtree } from './quadtree.ts'
import { ON_GRID, inHole, spotAt, type Spot } from './triangle.ts'

export interface RayQuery {
  /** In local space. Its direction may have any length, and `t` counts in those lengths. */
  ray: Ray
  near: number
  far: number
  /** Whether crossings count that go down through the surface, and that go up. */
  fromAbove: boolean
  fromBelow: boolean
  firstOnly: boolean
}

export interface GroundCrossing {
  t: number
  spot: Spot
}

/** A walk down the quadtree along one ray, near to far. x and z are in cells, y in local units. */
class QuadtreeDescent {
  readonly found: GroundCrossing[] = []
  readonly field: Heightfield
  readonly levels: Quadtree
  readonly query: RayQuery
  readonly x: number
  readonly y: number
  readonly z: number
  readonly dx: number
  readonly dy: number
  readonly dz: number
  /** The `t` in which the ray moves a negligible way. */
  readonly slack: number
  readonly slackY: number

  constructor(field: Heightfield, levels: Quadtree, query: RayQuery) {
    const { origin, direction } = query.ray
    this.field = field
    this.levels = levels
    this.query = query
    this.x = cellsEastOf(field, origin.x)
    this.y = origin.y
    this.z = cellsSouthOf(field, origin.z)
    this.dx = direction.x / field.cellX
    this.dy = direction.y
    this.dz = direction.z / field.cellZ
    this.slackY = ON_GRID * Math.min(field.cellX, field.cellZ)
    this.slack = this.slackY / direction.length()
  }

  /** Visits the block that the ray is over from `enter` to `exit`. Returns true when the walk is over. */
  block(level: number, column: number, row: number, enter: number, exit: number): boolean {
    const { columns, rows, ranges } = this.levels[level]
    if (level >= FINEST_LEVEL) {
      const at = (row * columns + column) * 2
      const first = this.y + this.dy * enter
      const last = this.y + this.dy * exit
      if (Math.min(first, last) > ranges[at + 1] + this.slackY) return false
      if (Math.max(first, last) < ranges[at] - this.slackY) return false
    } else if (level === 0) {
      return this.cell(Math.min(column, columns - 1), Math.min(row, rows - 1), enter, exit)
    }
    const { x, z, dx, dz } = this
    const below = this.levels[level - 1]
    // A block on the last row or column may lack its far half.
    const midX = column * 2 + 1 < below.columns ? (column * 2 + 1) << (level - 1) : Infinity
    const midZ = row * 2 + 1 < below.rows ? (row * 2 + 1) << (level - 1) : Infinity
    const crossX = dx === 0 ? (x < midX ? Infinity : -Infinity) : (midX - x) / dx
    const crossZ = dz === 0 ? (z < midZ ? Infinity : -Infinity) : (midZ - z) / dz
    for (let from = enter; ;) {
      const pastX = crossX <= from
      const pastZ = crossZ <= from
      const to = Math.min(exit, pastX ? exit : crossX, pastZ ? exit : crossZ)
      const east = pastX === dx >= 0 ? 1 : 0
      const south = pastZ === dz >= 0 ? 1 : 0
      if (this.block(level - 1, column * 2 + east, row * 2 + south, from, to)) return true
      if (!(to < exit)) return false
      from = to
    }
  }

  cell(column: number, row: number, enter: number, exit: number): boolean {
    const { heights, width } = this.field
    const at = row * width + column
    const nw = heights[at]
    const ne = heights[at + 1]
    const sw = heights[at + width]
    const se = heights[at + width + 1]
    const { y, dx, dy, dz } = this
    if (y + dy * (dy < 0 ? exit : enter) > Math.max(nw, ne, sw, se) + this.slackY) return false
    const u = this.x - column
    const v = this.z - row
    // The ray meets the north-west triangle first if it heads south-east.
    for (let turn = 0; turn < 2; turn++) {
      const second = (turn === 0) === dx + dz < 0
      const east = second ? se - sw : ne - nw
      const south = second ? se - ne : sw - nw
      const sinking = east * dx + south * dz - dy
      if (sinking > 0 ? !this.query.fromAbove : sinking === 0 || !this.query.fromBelow) continue
      const t = (y - (ne + east * (u - 1) + south * v)) / sinking
      if (!(t >= enter - this.slack && t <= exit + this.slack)) continue
      const pastDiagonal = u + v + (dx + dz) * t - 1
      if ((second ? -pastDiagonal : pastDiagonal) <= ON_GRID && this.cross(t)) return true
    }
    return false
  }

  cross(t: number): boolean {
    const { found, query } = this
    if (t < query.near || t > query.far) return false
    // Triangles overlap by a hair, so that no ray slips between them, and one through an edge meets several.
    if (found.length > 0 && t - found[found.length - 1].t <= 8 * this.slack) return false
    const spot = spotAt(this.field, this.x + this.dx * t, this.z + this.dz * t)
    if (inHole(this.field, spot)) return false
    found.push({ t, spot })
    return query.firstOnly
  }
}

/** Where a ray crosses the full-resolution surface, nearest first. Cost follows the log of the grid's side. */
export function findCrossings(field: Heightfield, levels: Quadtree, query: RayQuery): GroundCrossing[] {
  const walk = new QuadtreeDescent(field, levels, query)
  let enter = query.near
  let exit = query.far
  const clip = (start: number, speed: number, low: number, high: number): void => {
    if (speed === 0) {
      if (!(start >= low && start <= high)) exit = -Infinity
      return
    }
    enter = Math.max(enter, ((speed > 0 ? low : high) - start) / speed)
    exit = Math.min(exit, ((speed > 0 ? high : low) - start) / speed)
  }
  clip(walk.x, walk.dx, -ON_GRID, field.width - 1 + ON_GRID)
  clip(walk.y, walk.dy, field.min - walk.slackY, field.max + walk.slackY)
  clip(walk.z, walk.dz, -ON_GRID, field.height - 1 + ON_GRID)
  if (enter <= exit && exit < Infinity) walk.block(levels.length - 1, 0, 0, enter, exit)
  return walk.found
}
