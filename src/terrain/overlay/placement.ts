// Between the coordinates of an overlay and a terrain's local x and z.
import { MathUtils } from 'three'
import type { Georeference } from '../geo/Georeference.ts'
import { fromLonLat, toLonLat } from '../geo/lonLat.ts'
import { nearestTurn, type Point } from '../geo/Projection.ts'
import { TerrainError } from '../TerrainError.ts'
import { boxOf, clip, withPoints, type Box, type Path } from './paths.ts'

/** Where a terrain lies. */
export interface Site {
  /** Its outer samples, in local x and z. */
  box: Box
  geo: Georeference | undefined
  /** Where local 0 lies in the x and z that overlays use if there is no georeference. */
  origin: Point
}

/** One system of coordinates, as a terrain sees it. A point that has no place gives null. */
export interface Placement {
  toLocal(x: number, y: number): Point | null
  fromLocal(x: number, z: number): Point | null
  /** Whether x and y are longitude and latitude. Straight lines then bend on the terrain. */
  isAngular: boolean
}

/** A bent line is drawn as this many straight ones for the width of a terrain. */
export const BENDS = 32

export const sharesOf = (box: Box, x: number, y: number): Point => [
  MathUtils.inverseLerp(box[0], box[2], x),
  MathUtils.inverseLerp(box[1], box[3], y),
]

const pointIn = (box: Box, [u, v]: Point): Point => [
  MathUtils.lerp(box[0], box[2], u),
  MathUtils.lerp(box[1], box[3], v),
]

/** `corners` are the terrain's north-west and south-east corners in the overlay's coordinates. */
const linear = (box: Box, corners: Box): Placement => ({
  toLocal: (x, y) => pointIn(box, sharesOf(corners, x, y)),
  fromLocal: (x, z) => pointIn(corners, sharesOf(box, x, z)),
  isAngular: false,
})

function angular(box: Box, geo: Georeference): Placement {
  const middle = toLonLat(geo, 0.5, 0.5)
  if (!middle) {
    const problem = "An overlay is in degrees, and the heightmap's coordinate system is not known."
    throw new TerrainError('invalid-option', `${problem} Give the heightmap a geo with a crs.`)
  }
  return {
    toLocal(lon, lat) {
      const shares = fromLonLat(geo, lon, lat)
      return shares && pointIn(box, shares)
    },
    fromLocal(x, z) {
      const place = toLonLat(geo, ...sharesOf(box, x, z))
      return place && [nearestTurn(place[0], middle[0]), place[1]]
    },
    isAngular: true,
  }
}

/** Whether numbers may be degrees. Files often overshoot a pole by a rounding error or half a cell. */
export const fitsDegrees = ([west, south, east, north]: Box): boolean =>
  west >= -540 && east <= 540 && south >= -91 && north <= 91

/** With a georeference, coordinates are degrees on WGS 84 or else those of the heightmap's own system. */
export function placementOn({ box, geo, origin: [x, z] }: Site, isInDegrees: boolean): Placement {
  if (!geo) return linear(box, [box[0] + x, box[1] + z, box[2] + x, box[3] + z])
  const [west, south, east, north] = geo.bounds
  return isInDegrees ? angular(box, geo) : linear(box, [west, north, east, south])
}

/** The points of a grid over a box, row by row. */
export function gridOver(box: Box, intervals: number): Point[] {
  const side = intervals + 1
  return Array.from({ length: side ** 2 }, (_, i) =>
    pointIn(box, [(i % side) / intervals, Math.floor(i / side) / intervals]),
  )
}

/** A box in the overlay's coordinates around a local one. */
function windowOn(placement: Placement, local: Box): Box {
  const places = gridOver(local, 8).flatMap(([x, z]) => placement.fromLocal(x, z) ?? [])
  const middle = placement.fromLocal(...pointIn(local, [0.5, 0.5]))
  if (!placement.isAngular || !middle) return boxOf(places)
  // Just short of half a turn, where a longitude would jump to the other side of the terrain.
  const [westmost, eastmost] = [middle[0] - 179.999999, middle[0] + 179.999999]
  for (const pole of [-90, 90]) {
    const shares = sharesOf(local, ...(placement.toLocal(middle[0], pole) ?? [NaN, NaN]))
    if (shares.every((share) => share >= 0 && share <= 1)) places.push(westmost, pole, eastmost, pole)
  }
  const [west, south, east, north] = boxOf(places)
  return [Math.max(west, westmost), Math.max(south, -90), Math.min(east, eastmost), Math.min(north, 90)]
}

/** `longest` is the longest step that is taken as straight. */
function project({ points }: Path, placement: Placement, longest: number): number[] {
  const placed: number[] = []
  for (let i = 0; i < points.length; i += 2) {
    const [x, y] = [points[i], points[i + 1]]
    const [dx, dy] = i === 0 ? [0, 0] : [x - points[i - 2], y - points[i - 1]]
    const steps = Math.max(Math.ceil(Math.hypot(dx, dy) / longest), 1)
    for (let left = steps - 1; left >= 0; left--)
      placed.push(...(placement.toLocal(x - (dx * left) / steps, y - (dy * left) / steps) ?? []))
  }
  return placed
}

/**
 * The parts of paths that lie in and around a local box, in local x and z. They are cut before they are projected,
 * since that is cheaper, and a projection goes wild far from its home.
 */
export function placePaths(paths: readonly Path[], placement: Placement, local: Box): Path[] {
  const [west, south, east, north] = windowOn(placement, local)
  const longest = placement.isAngular ? Math.max(east - west, north - south) / (4 * BENDS) : Infinity
  return (placement.isAngular ? [-360, 0, 360] : [0])
    .flatMap((turn) => clip(paths, [west + turn, south, east + turn, north]))
    .map((path) => withPoints(path, project(path, placement, longest)))
    .filter(({ points }) => points.length > 0)
}
