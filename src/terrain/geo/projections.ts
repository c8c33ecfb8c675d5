import { TerrainError } from '../TerrainError.ts'
import type { CrsLibraries } from './CrsLibraries.ts'
import { crsCodeOf, definesCrs, DEGREE, METRE } from './geoKeys.ts'
import type { GeoKeys } from './Georeference.ts'
import { GEOGRAPHIC, WEB_MERCATOR, type Projection } from './Projection.ts'

/** By EPSG code. NAD83 (4269) and ETRS89 (4258) are within two metres of WGS 84, and GDAL shifts neither. */
const BUILT_IN: Record<number, Projection | undefined> = {
  4326: GEOGRAPHIC,
  4269: GEOGRAPHIC,
  4258: GEOGRAPHIC,
  3857: WEB_MERCATOR,
  3785: WEB_MERCATOR,
}

let libraries: CrsLibraries | undefined

/** Downloads the tables of EPSG codes and the projections, once. */
export async function loadCrsLibraries(): Promise<CrsLibraries> {
  try {
    // One after the other, so that setting up both is not one long task.
    const { toProj4 } = await import('geotiff-geokeys-to-proj4')
    const { CrsLibraries } = await import('./CrsLibraries.ts')
    return (libraries ??= new CrsLibraries(toProj4))
  } catch (cause) {
    throw new TerrainError('load-failed', 'The code for map projections could not be fetched.', { cause })
  }
}

function builtIn(keys: GeoKeys): Projection | undefined {
  const { ProjLinearUnitsGeoKey: length = METRE, GeogAngularUnitsGeoKey: angle = DEGREE } = keys
  return length === METRE && angle === DEGREE ? BUILT_IN[crsCodeOf(keys) ?? 0] : undefined
}

/** Undefined if the CRS is not known, or if `loadProjectionOf` has yet to fetch what it needs. */
export function projectionOf(keys: GeoKeys): Projection | undefined {
  return builtIn(keys) ?? (definesCrs(keys) ? libraries?.projectionOf(keys) : undefined)
}

export async function loadProjectionOf(keys: GeoKeys): Promise<Projection | undefined> {
  if (definesCrs(keys) && !builtIn(keys)) await loadCrsLibraries()
  return projectionOf(keys)
}
