import type { GeoTIFFImage } from 'geotiff'
import type { Task } from '../Task.ts'
import { parseValue } from './ascValues.ts'
import { degreesToMetres } from './degrees.ts'

/** What a TIFF's GeoTIFF keys and GDAL tags say about its samples. */
export interface Georeference {
  /** Whether it has any, and so comes from a GIS rather than a paint program or a terrain tool. */
  present: boolean
  cellSize?: [number, number]
  southUp: boolean
  eastFirst: boolean
  noData?: number
  scale: number
  offset: number
}

type GeoKeys = NonNullable<ReturnType<GeoTIFFImage['getGeoKeys']>>

const FOOT = 0.3048
const US_FOOT = 1200 / 3937
const GEOGRAPHIC = 2
/** Metres in a unit, by EPSG code. */
const UNITS: Record<number, number | undefined> = { 9001: 1, 9002: FOOT, 9003: US_FOOT, 9036: 1000 }
/** Metres in the unit of the usual vertical systems that are in feet, by EPSG code. */
const VERTICAL_SYSTEMS: Record<number, number | undefined> = { 5702: US_FOOT, 6360: US_FOOT, 8228: FOOT }
const UNIT_NAMES: [RegExp, number][] = [
  [/\b(ftus|us.?ft|foot.?us|us.survey.f(oo|ee)t)\b/i, US_FOOT],
  [/\b(ft|f(oo|ee)t)\b/i, FOOT],
  [/^(cm|centimet(re|er)s?)$/i, 0.01],
  [/^(m|met(re|er)s?)$/i, 1],
]

const unitNamed = (name: unknown): number | undefined =>
  UNIT_NAMES.find(([pattern]) => typeof name === 'string' && pattern.test(name.trim()))?.[1]

/** The steps in map coordinates from one column and one row to the next, and the y of the image's middle. */
function placementOf(image: GeoTIFFImage): { column: number[]; row: number[]; middle: number } | undefined {
  const size = image.fileDirectory.getValue('ModelPixelScale')
  const matrix = image.fileDirectory.getValue('ModelTransformation')
  const [across, down] = [image.getWidth() / 2, image.getHeight() / 2]
  if (size?.[0] && size[1]) {
    const [, j = 0, , , y = 0] = image.fileDirectory.getValue('ModelTiepoint') ?? []
    return { column: [size[0], 0], row: [0, -size[1]], middle: y - (down - j) * size[1] }
  }
  if (!matrix) return undefined
  const middle = matrix[4] * across + matrix[5] * down + matrix[7]
  return { column: [matrix[0], matrix[4]], row: [matrix[1], matrix[5]], middle }
}

function isGeographic(keys: GeoKeys): boolean {
  if (keys.GTModelTypeGeoKey !== undefined) return keys.GTModelTypeGeoKey === GEOGRAPHIC
  return keys.GeographicTypeGeoKey !== undefined && keys.ProjectedCSTypeGeoKey === undefined
}

export async function readGeoreference(image: GeoTIFFImage, task: Task): Promise<Georeference> {
  const keys: GeoKeys = image.getGeoKeys() ?? {}
  const band = (await image.getGDALMetadata(0)) ?? {}
  const placement = placementOf(image)
  const noDataWord = image.fileDirectory.getValue('GDAL_NODATA')?.replace(/\0.*/s, '').trim()

  // GeoTIFF 1.1 leaves units to the EPSG code, and then only the name shows them: "horizontal + vertical".
  const [horizontalName, verticalName] = String(keys.GTCitationGeoKey ?? keys.PCSCitationGeoKey).split(' + ')
  const horizontal =
    UNITS[keys.ProjLinearUnitsGeoKey] ?? keys.ProjLinearUnitSizeGeoKey ?? unitNamed(horizontalName) ?? 1
  const vertical =
    unitNamed(band.UNITTYPE) ??
    UNITS[keys.VerticalUnitsGeoKey] ??
    VERTICAL_SYSTEMS[keys.VerticalCSTypeGeoKey] ??
    unitNamed(verticalName)
  if (vertical === undefined && (horizontal === FOOT || horizontal === US_FOOT)) {
    task.warn(
      `has cells in feet and names no unit for its heights. If they are feet too, set heightScale: ${FOOT}.`,
    )
  }

  let cellSize: [number, number] | undefined
  if (placement) {
    const [east, north] = isGeographic(keys)
      ? degreesToMetres(1, 1, placement.middle)
      : [horizontal, horizontal]
    const length = ([x, y]: number[]): number => Math.hypot(x * east, y * north)
    cellSize = [length(placement.column), length(placement.row)]
  }
  return {
    present: [placement, noDataWord, vertical, band.SCALE, band.OFFSET].some((fact) => fact !== undefined),
    cellSize: cellSize?.every((side) => side > 0 && side < Infinity) ? cellSize : undefined,
    southUp: placement !== undefined && placement.row[1] > 0,
    eastFirst: placement !== undefined && placement.column[0] < 0,
    noData: noDataWord ? parseValue(noDataWord) : undefined,
    scale: Number(band.SCALE ?? 1) * (vertical ?? 1),
    offset: Number(band.OFFSET ?? 0) * (vertical ?? 1),
  }
}
