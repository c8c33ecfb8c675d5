import type { GeoTIFFImage } from 'geotiff'
import type { Extent, GeoKeys } from '../../geo/Georeference.ts'
import type { Facts, Raster, Turn } from '../decode/Raster.ts'
import type { Load } from '../Load.ts'
import { parseValue } from './ascValues.ts'
import { tagsOf } from './tiffImages.ts'

/** What a TIFF's GeoTIFF keys and GDAL tags say about its samples, read as GDAL reads them. */
export interface TiffGeo extends Pick<Raster, 'noData' | 'scale' | 'offset'> {
  /** Whether it gives a size, a unit or a scale. */
  hasUnits: boolean
  /** Whether it comes from a GIS, rather than a paint program or a terrain tool. */
  isFromGis: boolean
  turn: Turn
  facts: Facts
}

const PIXEL_IS_POINT = 2
/** How far a grid's far corner may be turned from an axis, in cells. */
const SKEW_CELLS = 0.05

type Pair = [x: number, y: number]

/** In map coordinates: the outer corner of the first pixel, and the steps to the next column and row. */
interface Placement {
  corner: Pair
  column: Pair
  row: Pair
}

function placementOf(image: GeoTIFFImage, keys: GeoKeys): Placement | undefined {
  const { ModelPixelScale: scale, ModelTiepoint: tie, ModelTransformation: matrix } = tagsOf(image)
  const from = (point: Pair, [i, j]: Pair, column: Pair, row: Pair): Placement => {
    const half = keys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0.5 : 0
    const back = (axis: number): number => point[axis] - (i + half) * column[axis] - (j + half) * row[axis]
    return { corner: [back(0), back(1)], column, row }
  }
  if (scale?.[0] && scale[1]) {
    const [i = 0, j = 0, , x = 0, y = 0] = Array.from(tie ?? [])
    // GDAL takes a negative ScaleY for a writer's mistake.
    return from([x, y], [i, j], [scale[0], 0], [0, -Math.abs(scale[1])])
  }
  return matrix && from([matrix[3], matrix[7]], [0, 0], [matrix[0], matrix[4]], [matrix[1], matrix[5]])
}

function northUp(
  image: GeoTIFFImage,
  { corner, column, row }: Placement,
  load: Load,
): { turn: Turn; extent: Extent } {
  const [width, height] = [image.getWidth(), image.getHeight()]
  const swapAxes = Math.abs(column[1]) > Math.abs(column[0])
  const [east, north] = swapAxes ? [row, column] : [column, row]
  const skew = Math.max(Math.abs(east[1] / north[1]), Math.abs(north[0] / east[0])) * Math.max(width, height)
  if (!(skew <= SKEW_CELLS)) {
    throw load.error(
      'unsupported-format',
      'is rotated or sheared on its map. Make it north-up with gdalwarp.',
    )
  }
  const [xs, ys] = [0, 1].map((axis) => [
    corner[axis],
    corner[axis] + width * column[axis] + height * row[axis],
  ])
  return {
    turn: { swapAxes, flipX: east[0] < 0, flipY: north[1] > 0 },
    extent: { west: Math.min(...xs), south: Math.min(...ys), east: Math.max(...xs), north: Math.max(...ys) },
  }
}

/** A picture's Orientation tag, from 1 to 8. */
const turnOfPicture = (orientation = 1): Turn => ({
  swapAxes: orientation > 4,
  flipX: [2, 3, 6, 7].includes(orientation),
  flipY: [3, 4, 7, 8].includes(orientation),
})

/** An item of the first band's metadata by its role. geotiff gives only names, which anyone may use. */
function bandItem(image: GeoTIFFImage, role: string): string | undefined {
  const items = [...(tagsOf(image).GDAL_METADATA ?? '').matchAll(/<Item\b([^>]*)>([^<]*)</g)]
  const isWanted = (attributes: string): boolean =>
    attributes.includes('sample="0"') && attributes.toLowerCase().includes(`role="${role}"`)
  return items.find(([, attributes]) => isWanted(attributes))?.[2].trim() || undefined
}

/** The band's own, or else those of the third axis, which is where GDAL keeps them beside a vertical CRS. */
function scalingOf(image: GeoTIFFImage, keys: GeoKeys): { scale: number; offset: number } | undefined {
  const [scale, offset] = [bandItem(image, 'scale'), bandItem(image, 'offset')]
  if (scale ?? offset) return { scale: Number(scale ?? 1), offset: Number(offset ?? 0) }
  const { ModelPixelScale: steps, ModelTiepoint: tie } = tagsOf(image)
  const hasVerticalCrs = keys.VerticalCSTypeGeoKey !== undefined && image.getSamplesPerPixel() === 1
  if (!hasVerticalCrs || !steps?.[2]) return undefined
  return { scale: steps[2], offset: (tie?.[5] ?? 0) - (tie?.[2] ?? 0) * steps[2] }
}

/** With plain arrays, so that they can be saved as JSON. */
function geoKeysOf(image: GeoTIFFImage): GeoKeys {
  const entries = Object.entries(image.getGeoKeys() ?? {})
  return Object.fromEntries(
    entries.map(([name, value]) => [name, ArrayBuffer.isView(value) ? [...(value as Float64Array)] : value]),
  )
}

export function readTiffGeo(image: GeoTIFFImage, load: Load): TiffGeo {
  const tags = tagsOf(image)
  const geoKeys = geoKeysOf(image)
  const placement = placementOf(image, geoKeys)
  const placed = placement && northUp(image, placement, load)
  const scaling = scalingOf(image, geoKeys)
  const unitName = bandItem(image, 'unittype')
  const noDataWord = tags.GDAL_NODATA?.replace(/\0.*/s, '').trim()
  const hasUnits = Boolean(
    placed ?? scaling ?? unitName ?? geoKeys.VerticalUnitsGeoKey ?? geoKeys.VerticalCSTypeGeoKey,
  )
  return {
    ...scaling,
    hasUnits,
    isFromGis: hasUnits || Boolean(noDataWord),
    noData: noDataWord ? parseValue(noDataWord) : undefined,
    turn: placed?.turn ?? turnOfPicture(tags.Orientation),
    facts: {
      extent: placed?.extent,
      unplaced: !tags.ModelTiepoint && !tags.ModelTransformation,
      geoKeys,
      unitName,
    },
  }
}
