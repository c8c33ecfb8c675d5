import { TerrainError } from '../TerrainError.ts'
import { indexShapes } from './indexShapes.ts'
import { MAX_STRETCH, NODE_MARGIN, POINT_WIDTHS } from './Overlay.ts'
import { growBox, overlaps, squaredDistanceTo, windingOf, type Box, type Path } from './paths.ts'
import { fitsDegrees, placementOn, placePaths, type Site } from './placement.ts'
import type { Shapes } from './readGeoJSON.ts'

/** The pixels that a step along the ground covers: x and y for a unit of local x, and then for one of z. */
export type PixelScale = readonly [number, number, number, number]

function isInDegrees({ box, crs }: Shapes, { geo }: Site): boolean {
  if (!geo || fitsDegrees(box)) return true
  if (crs !== undefined && crs === geo.crs) return false
  const problem = `An overlay's GeoJSON reaches to [${box.join(', ')}], which is not longitude and latitude.`
  throw new TerrainError('invalid-file', `${problem} Save it in WGS 84 (EPSG:4326), longitude first.`)
}

function isWithin({ points }: Path, x: number, z: number, scale: PixelScale, pixels: number): boolean {
  let [lastX, lastY] = [NaN, NaN]
  for (let i = 0; i < points.length; i += 2) {
    const nextX = scale[0] * (points[i] - x) + scale[2] * (points[i + 1] - z)
    const nextY = scale[1] * (points[i] - x) + scale[3] * (points[i + 1] - z)
    if (i === 0) [lastX, lastY] = [nextX, nextY]
    if (squaredDistanceTo(lastX, lastY, nextX, nextY) <= pixels ** 2) return true
    lastX = nextX
    lastY = nextY
  }
  return false
}

/** What one terrain has of one GeoJSON object, in local x and z. */
export class PlacedShapes {
  readonly shapes: Shapes
  /** A square around the terrain. */
  readonly area: Box
  readonly paths: Path[]
  readonly #leastSide: number
  #index: Float32Array | undefined

  /** `cell` is the terrain's, in local units. */
  constructor(shapes: Shapes, site: Site, cell: number) {
    const [x, z, east, south] = site.box
    const side = Math.max(east - x, south - z)
    this.shapes = shapes
    this.area = [x, z, x + side, z + side]
    this.#leastSide = cell / 4
    // A little wider than the root node, so that the edges which this cut adds are cut away again.
    const around = growBox(this.area, 1.2 * NODE_MARGIN * side)
    this.paths = placePaths(shapes.paths, placementOn(site, isInDegrees(shapes, site)), around)
  }

  /** Laid out in indexShapes.ts. */
  get index(): Float32Array {
    return (this.#index ??= indexShapes(this.paths, this.area, this.#leastSide))
  }

  /** The places in `shapes.features` of those that are drawn at a point, with lines `width` pixels wide. */
  featuresAt(x: number, z: number, scale: PixelScale, width: number): number[] {
    const radiusOf = (kind: Path['kind']): number => ((kind === 'point' ? POINT_WIDTHS : 1) * width + 1) / 2
    const groundPerPixel = Math.min(
      Math.hypot(...scale) / Math.abs(scale[0] * scale[3] - scale[1] * scale[2]),
      MAX_STRETCH / Math.hypot(...scale),
    )
    const reach = Math.min(radiusOf('point') * groundPerPixel, NODE_MARGIN * (this.area[2] - this.area[0]))
    const around = growBox([x, z, x, z], reach)
    const found = new Set<number>()
    const windings = new Map<number, number>()
    for (const path of this.paths) {
      if (!overlaps(path.box, around)) continue
      const { kind, feature, points } = path
      if (isWithin(path, x, z, scale, radiusOf(kind))) found.add(feature)
      if (kind === 'ring') windings.set(feature, (windings.get(feature) ?? 0) + windingOf(points, x, z))
    }
    for (const [feature, winding] of windings) if (winding !== 0) found.add(feature)
    return [...found].toSorted((a, b) => b - a)
  }
}
