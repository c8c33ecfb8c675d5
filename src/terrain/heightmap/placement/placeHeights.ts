import { codeIn, crsCodeOf, definesCrs, isProjected, withoutVerticalKeys } from '../../geo/geoKeys.ts'
import type { Extent, GeoKeys, Georeference } from '../../geo/Georeference.ts'
import { GEOGRAPHIC, groundScaleAt, WEB_MERCATOR, type Point, type Projection } from '../../geo/Projection.ts'
import { loadProjectionOf } from '../../geo/projections.ts'
import { borderOfTile, extentOfTile, type WebTile } from '../../geo/webTile.ts'
import type { Heights } from '../decode/toHeights.ts'
import type { HeightmapFormat } from '../Heightmap.ts'
import { guessUnit } from './guessUnit.ts'
import { unitWithCode } from './unitOfHeights.ts'

/** How large a grid is, and where. */
export interface Place {
  cellSize?: [x: number, z: number]
  geo?: Georeference
  /** Metres in the unit of its coordinates, if they are lengths. */
  linearUnit?: number
  /** Why its size is not known, and the cure. */
  doubt?: string
}

/** What is known of the coordinates of an extent. */
interface System extends Pick<Georeference, 'crs' | 'geoKeys'> {
  projection?: Projection
  linearUnit?: number
}

const GIVE_SIZE = 'give the terrain size: [x, z] in metres.'
/** A projection that is true to scale within this share, as UTM is, keeps its round cell size. */
const TRUE_TO_SCALE = 0.002

async function statedSystem(keys: GeoKeys): Promise<System> {
  const code = crsCodeOf(keys)
  const projection = await loadProjectionOf(keys)
  const keyedUnit = (await unitWithCode(codeIn(keys.ProjLinearUnitsGeoKey))) ?? keys.ProjLinearUnitSizeGeoKey
  const linearUnit = projection ? projection.linearUnit : Number(keyedUnit) || undefined
  // A unit key may overrule the code, which then no longer describes the coordinates.
  const ofCode = code && (await loadProjectionOf({ ProjectedCSTypeGeoKey: code }))
  const isOverruled = ofCode && Math.abs((ofCode.linearUnit ?? 1) / (linearUnit ?? 1) - 1) > 1e-9
  if (code && !isOverruled) return { crs: `EPSG:${code}`, projection, linearUnit }
  return {
    crs: undefined,
    geoKeys: definesCrs(keys) ? withoutVerticalKeys(keys) : undefined,
    projection,
    linearUnit,
  }
}

/** Metres on the ground in one unit along each axis, at the middle of an extent. */
function scaleOf(
  { west, south, east, north }: Extent,
  { projection, linearUnit }: System,
): Point | undefined {
  const scale = projection && groundScaleAt(projection, [(west + east) / 2, (south + north) / 2])
  const isOnGround = scale?.every((metres) => metres > 0 && metres < Infinity)
  if (linearUnit === undefined) return isOnGround ? scale : undefined
  const isStretched = isOnGround && scale?.some((metres) => Math.abs(metres / linearUnit - 1) > TRUE_TO_SCALE)
  return isStretched ? scale : [linearUnit, linearUnit]
}

/** Drops the last digits, which the sums and quotients on the way here have disturbed. */
const tidy = (value: number, digits: number): number => Number(value.toPrecision(digits))

function place({ width, height }: Heights, extent: Extent, system: System): Place {
  const { west, south, east, north } = extent
  const [stepX, stepY] = [(east - west) / width, (north - south) / height]
  const [x0, y0, x1, y1] = [west + stepX / 2, south + stepY / 2, east - stepX / 2, north - stepY / 2]
  const geo: Georeference = {
    crs: system.crs,
    bounds: [tidy(x0, 14), tidy(y0, 14), tidy(x1, 14), tidy(y1, 14)],
  }
  if (system.geoKeys) geo.geoKeys = system.geoKeys
  const scale = scaleOf(extent, system)
  if (!scale)
    return { doubt: `is said to be in degrees, but lies off the globe. Correct its CRS, or ${GIVE_SIZE}` }
  return {
    cellSize: [tidy(stepX * scale[0], 8), tidy(stepY * scale[1], 8)],
    geo,
    linearUnit: system.linearUnit,
  }
}

function placeTile(heights: Heights, tile: WebTile): Place {
  const border = borderOfTile(heights.storedWidth)
  const extent = extentOfTile(tile, border / (heights.storedWidth - 2 * border))
  return place(heights, extent, { crs: 'EPSG:3857', projection: WEB_MERCATOR, linearUnit: 1 })
}

async function placeExtent(heights: Heights, extent: Extent, keys: GeoKeys): Promise<Place> {
  const system = await statedSystem(keys)
  if (system.projection ?? system.linearUnit) return place(heights, extent, system)

  const saysDegrees = definesCrs(keys) && !isProjected(keys)
  const unit = saysDegrees ? 'degrees' : isProjected(keys) ? 'metres' : guessUnit(heights, extent)
  if (unit === 'metres') return place(heights, extent, { ...system, linearUnit: 1 })
  if (unit === 'degrees') {
    return place(heights, extent, {
      ...system,
      crs: saysDegrees ? system.crs : 'EPSG:4326',
      projection: GEOGRAPHIC,
    })
  }
  const cell = tidy((extent.north - extent.south) / heights.height, 4)
  return {
    doubt: `has cells of ${cell} that could be metres or degrees. Save it as a GeoTIFF with a CRS, or ${GIVE_SIZE}`,
  }
}

/** Works out the size of a file's cells on the ground, and its georeference. */
export async function placeHeights(
  heights: Heights,
  format: HeightmapFormat,
  tile?: WebTile,
): Promise<Place> {
  const { extent, unplaced, geoKeys = {} } = heights.facts
  if (tile) return placeTile(heights, tile)
  if (extent) {
    const placed = await placeExtent(heights, extent, geoKeys)
    return unplaced ? { ...placed, geo: undefined } : placed
  }
  if (heights.isWebTile) {
    return {
      doubt: `is a map tile, which does not say how wide it is. Load it with tile: { z, x, y }, or ${GIVE_SIZE}`,
    }
  }
  if (format === 'hgt') {
    return {
      doubt: `has no name such as N44W072.hgt, which tells an SRTM tile's width. Name it so, or ${GIVE_SIZE}`,
    }
  }
  return {}
}
