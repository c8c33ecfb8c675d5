import { keysOf } from './geoKeys.ts'
import type { Georeference } from './Georeference.ts'
import { nearestTurn, type Point, type Projection } from './Projection.ts'
import { loadProjectionOf, projectionOf } from './projections.ts'

const known = new WeakMap<Georeference, Projection>()

function projectionFor(geo: Georeference): Projection | undefined {
  const projection = known.get(geo) ?? projectionOf(keysOf(geo))
  if (projection) known.set(geo, projection)
  return projection
}

/** Fetches what `toLonLat` and `fromLonLat` need for a georeference, if anything. */
export async function loadProjection(geo: Georeference | undefined): Promise<void> {
  if (geo) await loadProjectionOf(keysOf(geo))
}

const ifFinite = (point: Point): Point | null => (point.every(Number.isFinite) ? point : null)

/**
 * `[longitude, latitude]` on WGS 84, or null if the CRS is not known. `u` runs from 0 at the grid's west samples
 * to 1 at its east ones, and `v` from north to south.
 */
export function toLonLat(geo: Georeference | undefined, u: number, v: number): Point | null {
  const conversion = geo && projectionFor(geo)?.wgs84
  if (!conversion) return null
  const [west, south, east, north] = geo.bounds
  const [lon, lat] = conversion.toLonLat([west + u * (east - west), north - v * (north - south)])
  return ifFinite([Math.abs(lon) > 180 ? nearestTurn(lon, 0) : lon, lat])
}

/** The `[u, v]` of a place, which lie beyond 0 to 1 if it is off the grid. Null if the CRS is not known. */
export function fromLonLat(geo: Georeference | undefined, lon: number, lat: number): Point | null {
  const projection = geo && projectionFor(geo)
  if (!geo || !projection?.wgs84 || !(Math.abs(lat) <= 90)) return null
  const [west, south, east, north] = geo.bounds
  // A grid may count its longitudes from 0 to 360, or cross the 180th meridian.
  const [middle] = projection.own.toLonLat([(west + east) / 2, (south + north) / 2])
  const [x, y] = projection.wgs84.fromLonLat([nearestTurn(lon, middle), lat])
  return ifFinite([(x - west) / (east - west), (north - y) / (north - south)])
}
