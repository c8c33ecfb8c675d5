/** The keys of a GeoTIFF, by their names in its specification. */
export type GeoKeys = Readonly<Record<string, number | string | readonly number[] | undefined>>

/** Where a grid lies in a coordinate reference system (CRS). */
export interface Georeference {
  /** The CRS, as in `'EPSG:32619'`. Undefined if it is not known or has no such code. */
  crs: string | undefined
  /** The centres of the outer samples, in the coordinates of the CRS. */
  bounds: readonly [west: number, south: number, east: number, north: number]
  /** The definition of a CRS that has no code. Default: none. */
  geoKeys?: GeoKeys
}

/** The outer edges of a grid's cells, in the coordinates of its CRS. Scaling a grid down leaves them in place. */
export interface Extent {
  west: number
  south: number
  east: number
  north: number
}

interface Size {
  width: number
  height: number
}

/** The distance between neighbouring samples, in the units of the CRS. */
export function spacingOf({ bounds }: Georeference, { width, height }: Size): [x: number, y: number] {
  const [west, south, east, north] = bounds
  return [(east - west) / Math.max(1, width - 1), (north - south) / Math.max(1, height - 1)]
}

/** The georeference of a rectangle of a grid's samples. */
export function cropGeoreference(
  geo: Georeference,
  grid: Size,
  { column, row, width, height }: Size & { column: number; row: number },
): Georeference {
  if (width === grid.width && height === grid.height) return geo
  const [stepX, stepY] = spacingOf(geo, grid)
  const west = geo.bounds[0] + column * stepX
  const north = geo.bounds[3] - row * stepY
  return { ...geo, bounds: [west, north - (height - 1) * stepY, west + (width - 1) * stepX, north] }
}
