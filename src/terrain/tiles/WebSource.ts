import { MathUtils } from 'three'
import type { Georeference } from '../geo/Georeference.ts'
import { groundScaleAt, nearestTurn, WEB_MERCATOR, type Point } from '../geo/Projection.ts'
import { borderOfTile, WORLD_WIDTH, type WebTile } from '../geo/webTile.ts'
import { checkOptions } from '../heightmap/checkOptions.ts'
import { loadHeightmap } from '../heightmap/loadHeightmap.ts'
import { loadOverlay } from '../load/overlays.ts'
import { TerrainError } from '../TerrainError.ts'
import { downloadTile } from './downloadTile.ts'
import type { TiledTerrainOptions } from './options.ts'
import { toTileData, type TileData, type TileSource } from './TileSource.ts'
import type { Square, TileKey, Tiling } from './Tiling.ts'

/** Pixels along a tile's side. The usual number stands in until the first tile has told. */
const PIXELS = { min: 32, usual: 256, max: 1024 }

function urlOf(template: string, { z, x, y }: WebTile): string {
  const places: Record<string, number> = { z, x, y, '-y': 2 ** z - 1 - y }
  return template.replace(/\{(z|x|-?y)\}/g, (_, name: string) => String(places[name]))
}

/** It leaves out the URL, which may hold a key. */
const nameOf = (kind: string, { z, x, y }: WebTile): string => `The ${kind} ${z}/${x}/${y}`

/** The tiles of a web map. Local space is Web Mercator, moved to the origin and scaled to metres there. */
export class WebSource implements TileSource {
  tiling: Tiling
  readonly loadImagery: TileSource['loadImagery']
  readonly #template: string
  readonly #options: TiledTerrainOptions
  readonly #maxZoom: number
  readonly #longitude: number
  /** The origin, in Web Mercator. */
  readonly #centre: Point
  /** Metres for each unit of Web Mercator, east and north. */
  readonly #scale: Point
  /** The width of the first tile that arrived, which all others must have. */
  #width: number | undefined

  constructor(template: string, options: TiledTerrainOptions) {
    const { origin = [0, 0], minZoom = 0, maxZoom = Math.max(14, minZoom), encoding, imagery } = options
    checkOptions({ encoding })
    this.#template = template
    this.#options = options
    this.#maxZoom = maxZoom
    this.#longitude = origin[0]
    this.#centre = WEB_MERCATOR.own.fromLonLat([origin[0], origin[1]])
    this.#scale = groundScaleAt(WEB_MERCATOR, this.#centre)
    this.tiling = this.#layOut(PIXELS.usual, true)
    if (imagery) this.loadImagery = (key, signal) => this.#loadImage(imagery, this.#webTileOf(key), signal)
  }

  load(key: TileKey, signal: AbortSignal): Promise<TileData> {
    return this.#loadHeights(this.#webTileOf(key), signal)
  }

  toLonLat(x: number, z: number): Point | null {
    const [longitude, latitude] = WEB_MERCATOR.own.toLonLat(this.#toMercator(x, z))
    if (!Number.isFinite(longitude + latitude)) return null
    return [Math.abs(longitude) > 180 ? nearestTurn(longitude, 0) : longitude, latitude]
  }

  fromLonLat(longitude: number, latitude: number): Point | null {
    if (!Number.isFinite(longitude) || !(Math.abs(latitude) < 90)) return null
    return this.#toLocal(WEB_MERCATOR.own.fromLonLat([nearestTurn(longitude, this.#longitude), latitude]))
  }

  georeferenceOf({ minX, minZ, maxX, maxZ }: Square): Georeference {
    return { crs: 'EPSG:3857', bounds: [...this.#toMercator(minX, maxZ), ...this.#toMercator(maxX, minZ)] }
  }

  #webTileOf({ level, column, row }: TileKey): WebTile {
    const z = this.#maxZoom - level
    return { z, x: MathUtils.euclideanModulo(column, 2 ** z), y: row }
  }

  #toMercator(x: number, z: number): Point {
    return [this.#centre[0] + x / this.#scale[0], this.#centre[1] - z / this.#scale[1]]
  }

  #toLocal([east, north]: Point): Point {
    return [(east - this.#centre[0]) * this.#scale[0], (this.#centre[1] - north) * this.#scale[1]]
  }

  #layOut(cells: number, hasPixels: boolean): Tiling {
    const rows = 2 ** this.#maxZoom
    const side = WORLD_WIDTH / rows
    const toFirstPixel = WORLD_WIDTH / 2 - (hasPixels ? side / cells / 2 : 0)
    const [x, z] = this.#toLocal([-toFirstPixel, toFirstPixel])
    const [sizeX, sizeZ] = this.#scale.map((scale) => scale * side)
    const coarsestLevel = this.#maxZoom - (this.#options.minZoom ?? 0)
    return { x, z, sizeX, sizeZ, cells, coarsestLevel, rows, hasPixels }
  }

  #download(template: string, tile: WebTile, subject: string, signal: AbortSignal): Promise<Blob> {
    return downloadTile(urlOf(template, tile), subject, this.#options.fetch ?? fetch, signal)
  }

  async #loadHeights(tile: WebTile, signal: AbortSignal): Promise<TileData> {
    const { encoding, heightScale = 1 } = this.#options
    const subject = nameOf('tile', tile)
    const file = await this.#download(this.#template, tile, subject, signal)
    const { width, height, data, normalized } = await loadHeightmap(file, { encoding, tile, signal }).catch(
      (cause: TerrainError) => {
        throw new TerrainError(cause.code, `${subject} could not be read. ${cause.message}`, { cause })
      },
    )
    if (normalized && this.#options.heightScale === undefined) {
      const message = `${subject} is grey, so it holds no metres. Give heightScale: the altitude of white.`
      throw new TerrainError('invalid-option', message)
    }
    const border = borderOfTile(width)
    const pixels = width - 2 * border
    const isUsable = MathUtils.isPowerOfTwo(pixels) && pixels >= PIXELS.min && pixels <= PIXELS.max
    if (!isUsable || width !== height || width !== (this.#width ?? width)) {
      const wanted = this.#width ? `the others are ${this.#width}` : 'tiles are 2ⁿ or 2ⁿ + 1, such as 256,'
      throw new TerrainError('invalid-file', `${subject} is ${width}×${height}, and ${wanted} a side.`)
    }
    if (this.#width === undefined) this.tiling = this.#layOut(pixels, Number.isInteger(border))
    this.#width = width
    return toTileData(data, width, Math.floor(border), heightScale)
  }

  async #loadImage(template: string, tile: WebTile, signal: AbortSignal): Promise<ImageBitmap> {
    const subject = nameOf('imagery tile', tile)
    const file = await this.#download(template, tile, subject, signal)
    const image = await createImageBitmap(file, { premultiplyAlpha: 'none' }).catch((cause: unknown) => {
      throw new TerrainError('invalid-file', `${subject} is no picture that this browser reads.`, { cause })
    })
    await loadOverlay({ image }, signal)
    return image
  }
}
