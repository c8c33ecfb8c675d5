// geotiff's own writer allocates for every sample, has 1,000 bytes for all tags, and spreads a grid of no known
// place over the whole globe.
import { globals } from 'geotiff'
import { GEOGRAPHIC_MODEL, keysOf, METRE, PROJECTED_MODEL, USER_DEFINED } from '../../geo/geoKeys.ts'
import { spacingOf, type GeoKeys, type Georeference } from '../../geo/Georeference.ts'
import { loadProjectionOf } from '../../geo/projections.ts'
import type { Heightmap } from '../Heightmap.ts'

type Value = string | Uint16Array | Uint32Array | Float64Array
/** By tag number. An object lists such keys in ascending order, as TIFF asks. */
type Tags = Record<number, Value>

const TAG = {
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripByteCounts: 279,
  planarConfiguration: 284,
  sampleFormat: 339,
  pixelScale: 33550,
  tiePoint: 33922,
  geoKeys: 34735,
  geoDoubles: 34736,
  geoText: 34737,
  gdalMetadata: 42112,
  gdalNoData: 42113,
}
/** TIFF's types for text, shorts, longs and doubles, by the bytes in one. */
const FIELD_TYPES: Record<number, number> = { 1: 2, 2: 3, 4: 4, 8: 12 }
const PIXEL_IS_AREA = 1
const IN_METRES = '<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">metre</Item></GDALMetadata>'

function geoKeyTags(keys: GeoKeys): Tags {
  const entries: number[] = []
  const doubles: number[] = []
  let text = ''
  for (const [name, id] of Object.entries(globals.geoKeys)) {
    const value = keys[name]
    if (typeof value === 'string') {
      entries.push(id, TAG.geoText, value.length + 1, text.length)
      text += `${value.replace(/[^ -~]/g, '?')}|`
    } else if (typeof value === 'number' && holdsCode(id)) entries.push(id, 0, 1, value)
    else if (value !== undefined) {
      const numbers = [value].flat()
      entries.push(id, TAG.geoDoubles, numbers.length, doubles.length)
      doubles.push(...numbers)
    }
  }
  return {
    [TAG.geoKeys]: Uint16Array.of(1, 1, 0, entries.length / 4, ...entries),
    ...(doubles.length > 0 && { [TAG.geoDoubles]: Float64Array.from(doubles) }),
    ...(text && { [TAG.geoText]: text }),
  }
}

/** The other keys that hold numbers hold lengths, angles and factors. */
const holdsCode = (id: number): boolean =>
  id <= 2052 || [2054, 2056, 2060].includes(id) || (id >= 3072 && id <= 3076)

async function keysToWrite(geo: Georeference): Promise<GeoKeys> {
  const keys = keysOf(geo)
  if (geo.crs === undefined) return keys
  const projection = await loadProjectionOf(keys)
  return projection && projection.linearUnit === undefined
    ? { GTModelTypeGeoKey: GEOGRAPHIC_MODEL, GeographicTypeGeoKey: keys.ProjectedCSTypeGeoKey }
    : { GTModelTypeGeoKey: PROJECTED_MODEL, ...keys }
}

async function placeTags(heightmap: Heightmap): Promise<Tags> {
  const { geo, cellSize, width, height } = heightmap
  // One sample across has no spacing.
  const isPlaced = geo && width > 1 && height > 1
  const spacing = isPlaced ? spacingOf(geo, heightmap) : cellSize
  if (!spacing) return {}
  const [stepX, stepY] = spacing
  const [west, north] = isPlaced
    ? [geo.bounds[0] - stepX / 2, geo.bounds[3] + stepY / 2]
    : [0, height * stepY]
  const crsKeys = isPlaced ? await keysToWrite(geo) : {}
  // With no CRS, the cell size tells the unit.
  const unit = cellSize ? cellSize[0] / stepX : 1
  const localKeys =
    Math.abs(unit - 1) < 1e-6
      ? { ProjLinearUnitsGeoKey: METRE }
      : { ProjLinearUnitsGeoKey: USER_DEFINED, ProjLinearUnitSizeGeoKey: unit }
  return {
    [TAG.pixelScale]: Float64Array.of(stepX, stepY, 0),
    [TAG.tiePoint]: Float64Array.of(0, 0, 0, west, north, 0),
    ...geoKeyTags({
      ...(Object.keys(crsKeys).length > 0 ? crsKeys : localKeys),
      GTRasterTypeGeoKey: PIXEL_IS_AREA,
    }),
  }
}

function writeDirectory(tags: Tags): ArrayBuffer {
  const fields = Object.entries(tags).map(([tag, value]) => ({
    tag: Number(tag),
    values: typeof value === 'string' ? new TextEncoder().encode(`${value}\0`) : value,
  }))
  const padded = (length: number): number => Math.ceil(length / 8) * 8
  let spare = padded(8 + 2 + fields.length * 12 + 4)
  const bytes = new Uint8Array(fields.reduce((sum, { values }) => sum + padded(values.byteLength), spare))
  const view = new DataView(bytes.buffer)
  // Little-endian, with the directory at byte 8.
  bytes.set([0x49, 0x49, 42, 0, 8, 0, 0, 0, fields.length])
  fields.forEach(({ tag, values }, index) => {
    const at = 10 + index * 12
    const isInline = values.byteLength <= 4
    view.setUint16(at, tag, true)
    view.setUint16(at + 2, FIELD_TYPES[values.BYTES_PER_ELEMENT], true)
    view.setUint32(at + 4, values.length, true)
    if (!isInline) view.setUint32(at + 8, spare, true)
    bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), isInline ? at + 8 : spare)
    spare += padded(values.byteLength)
  })
  return bytes.buffer
}

/** All of a GeoTIFF but its samples, which follow as little-endian floats, a strip to a row. */
export async function tiffHeader(heightmap: Heightmap): Promise<ArrayBuffer> {
  const { width, height, normalized, needs } = heightmap
  const rowBytes = width * 4
  const offsets = new Uint32Array(height)
  const tags: Tags = {
    [TAG.width]: Uint16Array.of(width),
    [TAG.height]: Uint16Array.of(height),
    [TAG.bitsPerSample]: Uint16Array.of(32),
    [TAG.compression]: Uint16Array.of(1),
    [TAG.photometric]: Uint16Array.of(1),
    [TAG.stripOffsets]: offsets,
    [TAG.samplesPerPixel]: Uint16Array.of(1),
    [TAG.rowsPerStrip]: Uint16Array.of(1),
    [TAG.stripByteCounts]: new Uint32Array(height).fill(rowBytes),
    [TAG.planarConfiguration]: Uint16Array.of(1),
    [TAG.sampleFormat]: Uint16Array.of(3),
    [TAG.gdalNoData]: 'nan',
    ...(await placeTags(heightmap)),
    ...(!normalized && !needs?.heightScale && { [TAG.gdalMetadata]: IN_METRES }),
  }
  // The samples begin where the header ends, so it is written once to learn its length.
  const start = writeDirectory(tags).byteLength
  offsets.forEach((_, row) => (offsets[row] = start + row * rowBytes))
  return writeDirectory(tags)
}
