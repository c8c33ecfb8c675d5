import { Color, Vector3, type Camera, type Matrix4 } from 'three'
import type { OverlayFeature, TerrainSample } from '../../units/hit.ts'
import type { LoadedMap } from '../load/maps.ts'
import { isTexture } from '../rules/texture.ts'
import {
  DRAPE_WIDTH,
  POINT_WIDTHS,
  isImageOverlay,
  type GeoJSONOverlay,
  type ImageOverlay,
  type Overlay,
  type TileImagery,
} from './Overlay.ts'
import type { Box } from './paths.ts'
import { PlacedShapes, type PixelScale } from './PlacedShapes.ts'
import type { Site } from './placement.ts'
import { readGeoJSON } from './readGeoJSON.ts'
import { extendImage, warpImage } from './warpImage.ts'

const DEFAULT_COLOR = '#e8442e'
const DEFAULT_WIDTH = 3
const HEADER_TEXELS = 4

/** How a terrain is seen. */
export interface Viewpoint {
  camera: Camera
  /** Of the viewport, in CSS pixels. */
  height: number
  /** The terrain's `matrixWorld`. */
  toWorld: Matrix4
}

/** What a drape is made from. */
export interface DrapeInputs {
  overlays: readonly Overlay[]
  /** For each of those, its image or its GeoJSON object. Undefined if that has not arrived. */
  contents: (object | undefined)[]
  site: Site
  /** The terrain's smaller cell size, in local units. */
  cell: number
  /** Gets the error of an overlay that cannot be placed, which is then left out. */
  failed(error: unknown): void
}

interface Layer {
  /** As `Drape.table` says, given where `texels` start. */
  header: (start: number) => number[]
  texels: () => ArrayLike<number>
}

const extentOf = ([x, z, east, south]: Box): number[] => [x, z, east - x, south - z]

function pixelScaleAt(
  point: Vector3,
  normal: Vector3,
  { camera, height, toWorld }: Viewpoint,
  step: number,
): PixelScale {
  const { elements } = camera.projectionMatrix
  const aspect = Math.hypot(elements[1], elements[5]) / Math.hypot(elements[0], elements[4])
  const project = (dx: number, dz: number): Vector3 => {
    const rise = -(normal.x * dx + normal.z * dz) / normal.y
    return new Vector3(dx, rise, dz).add(point).applyMatrix4(toWorld).project(camera)
  }
  const here = project(0, 0)
  const [east, south] = [project(step, 0), project(0, step)].map((to) =>
    to.sub(here).multiplyScalar(height / 2 / step),
  )
  return [east.x * aspect, east.y, south.x * aspect, south.y]
}

/** A terrain's overlays, placed on it. It is never edited. */
export class Drape {
  /** Those that reach the terrain, by the slot that the table gives them. */
  readonly images: LoadedMap[] = []
  readonly #inputs: DrapeInputs
  readonly #layers: Layer[] = []
  readonly #shapes: { overlay: GeoJSONOverlay; index: number; placed: PlacedShapes }[] = []

  /** What `old` has placed on the same site is not placed again. */
  constructor(inputs: DrapeInputs, old?: Drape) {
    this.#inputs = inputs
    const placed = old && old.#inputs.site === inputs.site ? old.#shapes.map((entry) => entry.placed) : []
    inputs.overlays.forEach((overlay, index) => {
      const content = inputs.contents[index]
      if (!content) return
      try {
        if (isImageOverlay(overlay)) this.#addImage(overlay, content as LoadedMap)
        else this.#addShapes(overlay, index, content, placed)
      } catch (error) {
        inputs.failed(error)
      }
    })
  }

  /** How many overlays reach the terrain. */
  get count(): number {
    return this.#layers.length
  }

  get hasShapes(): boolean {
    return this.#shapes.length > 0
  }

  /**
   * All that a shader needs, as texels of four numbers. It starts with four for each overlay, the lowest first:
   *
   * 0. the colour and the opacity;
   * 1. the least x and z of its area, and the area's size;
   * 2. the first texel of its warp (warpImage.ts) or its index (indexShapes.ts); its image's slot, or -1; the
   *    warp's intervals; 1 if the image is stored bottom first;
   * 3. in CSS pixels, the width of its lines and of the widest thing in it; the opacity of its fill. For an
   *    image: 1 if it is carried on past its edges.
   */
  table(): { values: Float32Array<ArrayBuffer>; width: number; height: number } {
    const blocks = this.#layers.map((layer) => layer.texels())
    let start = HEADER_TEXELS * this.count
    const total = blocks.reduce((sum, block) => sum + block.length / 4, start)
    const [width, height] = [Math.min(total, DRAPE_WIDTH), Math.ceil(total / DRAPE_WIDTH)]
    const values = new Float32Array(4 * width * height)
    blocks.forEach((block, i) => {
      values.set(this.#layers[i].header(start), 4 * HEADER_TEXELS * i)
      values.set(block, 4 * start)
      start += block.length / 4
    })
    return { values, width, height }
  }

  /** Those that are drawn at a local x and z, the topmost first. With no viewpoint, a line is one cell wide. */
  featuresAt(
    x: number,
    z: number,
    { altitude, normal }: TerrainSample,
    viewpoint?: Viewpoint,
  ): OverlayFeature[] {
    const { cell } = this.#inputs
    const seen = viewpoint && pixelScaleAt(new Vector3(x, altitude, z), normal, viewpoint, cell / 1024)
    return this.#shapes
      .toReversed()
      .flatMap(({ overlay: { width = DEFAULT_WIDTH, data }, index, placed }) => {
        const pixelsPerUnit = (width + 1) / cell
        const found = placed.featuresAt(x, z, seen ?? [pixelsPerUnit, 0, 0, pixelsPerUnit], width)
        return found.map((feature) => ({ ...placed.shapes.features[feature], overlay: index, data }))
      })
  }

  #addImage(overlay: ImageOverlay & Partial<TileImagery>, image: LoadedMap): void {
    const { bounds, edges, opacity = 1 } = overlay
    const { site } = this.#inputs
    const warp = edges ? extendImage(edges, site) : warpImage(bounds, site)
    if (!warp) return
    const slot = this.images.push(image) - 1
    const rows = (start: number): number[][] => [
      [1, 1, 1, opacity],
      extentOf(warp.area),
      [start, slot, warp.intervals, Number(isTexture(image))],
      [edges ? 1 : 0, 0, 0, 0],
    ]
    this.#layers.push({ header: (start) => rows(start).flat(), texels: () => warp.texels })
  }

  #addShapes(overlay: GeoJSONOverlay, index: number, geojson: object, known: PlacedShapes[]): void {
    const { site, cell } = this.#inputs
    const shapes = readGeoJSON(geojson)
    const placed = known.find((other) => other.shapes === shapes) ?? new PlacedShapes(shapes, site, cell)
    if (placed.paths.length === 0) return
    const { color = DEFAULT_COLOR, width = DEFAULT_WIDTH, opacity = 1, fillOpacity = 1 } = overlay
    const widest = placed.paths.some(({ kind }) => kind === 'point') ? POINT_WIDTHS * width : width
    const rows = (start: number): number[][] => [
      [...new Color(color), opacity],
      extentOf(placed.area),
      [start, -1, 0, 0],
      [width, widest, fillOpacity, 0],
    ]
    this.#layers.push({ header: (start) => rows(start).flat(), texels: () => placed.index })
    this.#shapes.push({ overlay, index, placed })
  }
}
