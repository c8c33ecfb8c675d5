import type { OverlayFeature } from '../../units/hit.ts'
import { show } from '../../units/PickError.ts'
import { TerrainError } from '../TerrainError.ts'
import { areaOf, boxOf, withPoints, type Box, type Path } from './paths.ts'

type Feature = Omit<OverlayFeature, 'overlay' | 'data'>

/** GeoJSON as flat lists, in its own coordinates. */
export interface Shapes {
  features: Feature[]
  paths: Path[]
  box: Box
  /** The EPSG code in the `crs` member, which files from before RFC 7946 may have. */
  crs: string | undefined
}

const MAX_POSITIONS = 1_000_000

/** What any GeoJSON object may hold. None of it is trusted. */
interface Member {
  type?: unknown
  features?: unknown
  geometry?: unknown
  geometries?: unknown
  coordinates?: unknown
  crs?: { properties?: { name?: unknown } }
}

const notGeoJSON = (problem: string): TerrainError =>
  new TerrainError('invalid-file', `An overlay is not GeoJSON: ${problem}.`)

function listOf(value: unknown, what: string): unknown[] {
  if (Array.isArray(value)) return value
  throw notGeoJSON(`${what} must be an array; got ${show(value)}`)
}

function pointsOf(positions: unknown): number[] {
  const points: number[] = []
  for (const position of listOf(positions, 'coordinates')) {
    const [x, y] = listOf(position, 'a position') as number[]
    if (!Number.isFinite(x) || !Number.isFinite(y))
      throw notGeoJSON(`a position must start with two numbers; got ${show(x)} and ${show(y)}`)
    points.push(x, y)
  }
  return points
}

/** Files differ in whether rings are closed and in which way they wind, so both are set here. */
function ringOf(positions: unknown, isHole: boolean): number[] {
  const points = pointsOf(positions)
  if (points[0] !== points.at(-2) || points[1] !== points.at(-1)) points.push(points[0], points[1])
  if (areaOf(points) < 0 === isHole) return points
  return points.map((_, i) => points[points.length - 2 - i + 2 * (i % 2)])
}

function* outlinesOf(geometry: unknown): Generator<[kind: Path['kind'], points: number[]]> {
  if (geometry === null || geometry === undefined) return
  const { type, coordinates, geometries } = geometry as Member
  if (type === 'GeometryCollection') {
    for (const member of listOf(geometries, 'geometries')) yield* outlinesOf(member)
    return
  }
  const [, multi, kind] = /^(Multi)?(Point|LineString|Polygon)$/.exec(String(type)) ?? []
  if (!kind) throw notGeoJSON(`it has an object of type ${show(type)}`)
  const list = listOf(coordinates, 'coordinates')
  // Empty coordinates stand for no geometry.
  for (const part of multi || list.length === 0 ? list : [list]) {
    if (kind === 'Point') yield ['point', pointsOf([part])]
    else if (kind === 'LineString') yield ['line', pointsOf(part)]
    else for (const [i, ring] of listOf(part, 'a polygon').entries()) yield ['ring', ringOf(ring, i > 0)]
  }
}

function featureOf(member: unknown): Feature {
  if ((member as Member | null)?.type === 'Feature') return member as Feature
  return { type: 'Feature', properties: null, geometry: member as Feature['geometry'] }
}

function read(geojson: Member): Shapes {
  const members = geojson.type === 'FeatureCollection' ? listOf(geojson.features, 'features') : [geojson]
  const features = members.map(featureOf)
  const paths: Path[] = []
  let positions = 0
  for (const [feature, { geometry }] of features.entries()) {
    for (const [kind, points] of outlinesOf(geometry)) {
      if (points.length > 0) paths.push(withPoints({ kind, feature }, points))
      positions += points.length / 2
      if (positions > MAX_POSITIONS)
        throw new TerrainError('too-large', `An overlay has over ${MAX_POSITIONS} positions. Simplify it.`)
    }
  }
  const code = /EPSG:.*?(\d+)$/i.exec(String(geojson.crs?.properties?.name))?.[1]
  return { features, paths, box: boxOf(paths.flatMap(({ box }) => box)), crs: code && `EPSG:${code}` }
}

const known = new WeakMap<object, Shapes>()

/** One object is read once, however many terrains it is draped on. */
export function readGeoJSON(geojson: object): Shapes {
  const shapes = known.get(geojson) ?? read(geojson)
  known.set(geojson, shapes)
  return shapes
}
