import type { GeoKeys, Georeference } from './Georeference.ts'

/** In place of a code: other keys hold the definition. */
export const USER_DEFINED = 32767
export const [PROJECTED_MODEL, GEOGRAPHIC_MODEL] = [1, 2]
export const [METRE, DEGREE] = [9001, 9102]

/** The value of a key that holds an EPSG code, if it does. */
export const codeIn = (value: GeoKeys[string]): number | undefined =>
  typeof value === 'number' && value > 0 && value !== USER_DEFINED ? value : undefined

/** The well-known text that ArcGIS and GDAL write where keys cannot describe a CRS, or beside them. */
export const wellKnownTextOf = (keys: GeoKeys): string | undefined =>
  [keys.PCSCitationGeoKey, keys.GTCitationGeoKey, keys.GeogCitationGeoKey]
    .map((citation) => /ESRI PE String = (.*\])/s.exec(String(citation))?.[1])
    .find(Boolean)

export function isProjected(keys: GeoKeys): boolean {
  const model = keys.GTModelTypeGeoKey
  if (model === PROJECTED_MODEL || model === GEOGRAPHIC_MODEL) return model === PROJECTED_MODEL
  return keys.ProjectedCSTypeGeoKey !== undefined || wellKnownTextOf(keys)?.startsWith('PROJCS') === true
}

/** The EPSG code of the horizontal CRS. */
export const crsCodeOf = (keys: GeoKeys): number | undefined =>
  codeIn(isProjected(keys) ? keys.ProjectedCSTypeGeoKey : keys.GeographicTypeGeoKey)

/** Whether keys say where on a world their coordinates are, rather than only their unit. */
export const definesCrs = (keys: GeoKeys): boolean =>
  crsCodeOf(keys) !== undefined ||
  wellKnownTextOf(keys) !== undefined ||
  (isProjected(keys)
    ? (codeIn(keys.ProjectionGeoKey) ?? codeIn(keys.ProjCoordTransGeoKey)) !== undefined
    : keys.GTModelTypeGeoKey === GEOGRAPHIC_MODEL || keys.GeographicTypeGeoKey !== undefined)

export const withoutVerticalKeys = (keys: GeoKeys): GeoKeys =>
  Object.fromEntries(Object.entries(keys).filter(([name]) => !name.startsWith('Vertical')))

/** Keys that stand for a georeference's CRS. A code is looked up alike under either model. */
export function keysOf({ crs, geoKeys }: Georeference): GeoKeys {
  const code = /^EPSG:(\d+)$/i.exec(crs ?? '')?.[1]
  return code ? { ProjectedCSTypeGeoKey: Number(code) } : (geoKeys ?? {})
}
