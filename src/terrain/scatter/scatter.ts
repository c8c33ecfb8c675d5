import { Vector3 } from 'three'
import type { TerrainSample } from '../../units/hit.ts'
import { show } from '../../units/PickError.ts'
import { checkNumber, checkObject, checkPositive } from '../check.ts'
import type { Terrain } from '../Terrain.ts'
import { TerrainError } from '../TerrainError.ts'
import type { TiledTerrain } from '../tiles/TiledTerrain.ts'
import { plotOf, type Plot } from './Plot.ts'
import { randomAt, visitSites, type Area } from './sites.ts'
import { tiledPlots } from './tiledPlots.ts'

export interface ScatterOptions {
  /** The least distance between two points, seen from above, in local units. */
  spacing: number
  /** A whole number. Default 0. */
  seed?: number
  /** The chance of a point on this ground, from 0 to 1. Default: 1 everywhere. */
  where?: (sample: TerrainSample) => number
}

/** Gets each site, with its altitude if something stands there and null if not, and the square that names it. */
export type PointVisitor = (
  x: number,
  altitude: number | null,
  z: number,
  column: number,
  row: number,
) => void

/** The most squares of one spacing in an area. That is about ten million points. */
const MAX_SQUARES = 2 ** 24
/** Which of a square's random numbers decides against `where`. */
const CHANCE_DRAW = -1

function checkScatter({ minX, minZ, maxX, maxZ }: Area, { spacing, seed = 0, where }: ScatterOptions): void {
  checkPositive("scatter's spacing", spacing)
  checkNumber("scatter's seed", seed, { whole: true })
  if (where !== undefined && typeof where !== 'function')
    throw new TerrainError('invalid-option', `scatter's where must be a function; got ${show(where)}.`)
  if (((maxX - minX) / spacing + 1) * ((maxZ - minZ) / spacing + 1) <= MAX_SQUARES) return
  const problem = `A spacing of ${spacing} on ground of ${maxX - minX}×${maxZ - minZ} gives over ten million points.`
  throw new TerrainError('too-large', `${problem} Widen it.`)
}

export function visitPoints(plot: Plot, area: Area, options: ScatterOptions, visit: PointVisitor): void {
  checkScatter(area, options)
  const { spacing, seed = 0, where } = options
  visitSites(area, spacing, seed, (x, z, column, row) => {
    const altitude = plot.heightAt(x, z)
    const sample = where && altitude !== null && plot.sample(x, z)
    const stands = !sample || randomAt(column, row, seed, CHANCE_DRAW) < where(sample)
    visit(x, stands ? altitude : null, z, column, row)
  })
}

/**
 * Random points on the ground, in the terrain's local space, and none in holes. A seed gives the same points on
 * every device, and an edit changes only those on the ground that it changed. On a tiled terrain they are those
 * of the nearer tiles that are drawn now.
 */
export function scatter(terrain: Terrain | TiledTerrain, options: ScatterOptions): Vector3[] {
  checkObject("scatter's options", options, ['spacing', 'seed', 'where'])
  const plot = tiledPlots.get(terrain)?.(options.spacing) ?? plotOf(terrain as Terrain)
  const points: Vector3[] = []
  for (const area of plot.areas()) {
    visitPoints(plot, area, options, (x, altitude, z) => {
      if (altitude !== null) points.push(new Vector3(x, altitude, z))
    })
  }
  return points
}
