import {
  DataTexture,
  LinearFilter,
  MathUtils,
  NearestFilter,
  RGBAFormat,
  RGFormat,
  RGIntegerFormat,
  RedIntegerFormat,
  SRGBColorSpace,
  UnsignedByteType,
  UnsignedIntType,
} from 'three'
import type { PixelFormat, RenderTarget, Texture } from 'three'
import { runNow } from '../../tasks/steps.ts'
import type { Grids } from '../ground/Ground.ts'
import { sizeOf, tilesOf, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'
import type { Model } from '../model.ts'
import { findBorders } from '../rules/borders.ts'
import { Overview } from './Overview.ts'
import type { Pages } from './Pages.ts'
import type { TerrainBackend, TerrainDevice, TextureArea } from './TerrainBackend.ts'
import type { Uniforms } from './uniforms.ts'

/** Texels along the side of one draw, so that none is long enough for a driver to reset. `drawSideFor` may stretch it. */
export const TILE_SIDE = 256

const MAX_OVERVIEW_SIDE = 2048

const CORNER = { column: 0, row: 0 }

const atCorner = ({ width, height }: TerrainRectangle): TextureArea => ({
  ...CORNER,
  width,
  height,
  layer: 0,
})

function createInput(side: number, format: PixelFormat): DataTexture {
  const texture = new DataTexture(null, side, side, format, UnsignedIntType)
  texture.source.dataReady = false
  texture.needsUpdate = true
  return texture
}

/** For the texels at these columns and rows: the biome, and above its 16 bits the id of the painted texture. */
function coverOf(
  { field, biomes, paint }: Grids,
  { palette }: Model,
  columns: number[],
  rows: number[],
): Uint32Array {
  const cover = new Uint32Array(columns.length * rows.length)
  if (!biomes && !paint) return cover
  const ids = [0, ...(paint?.textures.map((name) => palette.ids.get(name) ?? 0) ?? [])]
  let at = 0
  for (const row of rows) {
    for (const column of columns) {
      const texel = row * field.width + column
      cover[at++] = (biomes ? biomes.data[texel] : 0) | (paint ? ids[paint.data[texel]] << 16 : 0)
    }
  }
  return cover
}

/** A tiled terrain's grids are a little over a power of two, and that little gets no draws of its own. */
function drawSideFor(gridSide: number, isTile: boolean): number {
  if (!isTile) return Math.min(TILE_SIDE, MathUtils.ceilPowerOfTwo(gridSide))
  return Math.ceil(gridSide / Math.max(Math.round(gridSide / TILE_SIDE), 1))
}

const range = (first: number, count: number): number[] => Array.from({ length: count }, (_, i) => first + i)

/**
 * The textures that passes compute from the ground, and how to redo an area of each. A pass draws one tile into a
 * small target, and that is copied into place, so no shader has to write across pages. All hold plain bytes,
 * because drawing to floats needs an extension.
 *
 * The *detail* has a texel for each sample:
 * - The relief: the normal's x and z, each in a high and a low byte.
 * - The splat map: the texture's id, and 1 for ground or 0 for a hole. In a debug view, that view's number.
 * - The borders: two other biomes' texture ids, each with its share.
 *
 * The *overview* is made from the detail. The *preview* is a small overview made straight from the rules, which
 * stands in while a large terrain is being baked.
 */
export class BakedTextures {
  readonly overview: Overview
  readonly preview: Overview
  readonly #pages: Pages
  readonly #uniforms: Uniforms
  readonly #tileSide: number
  /** The relief, the splat map and perhaps the borders, in the order of the detail pass's outputs. */
  readonly #detail: Texture[]
  readonly #detailTile: RenderTarget
  readonly #overviewTile: RenderTarget
  readonly #cover: DataTexture
  /** What `findBorders` gives. */
  readonly #borderBiomes: DataTexture | null
  #holdsScratch = true

  constructor(
    backend: TerrainBackend,
    uniforms: Uniforms,
    pages: Pages,
    limit: number,
    hasBorders: boolean,
    anisotropy: number,
    isTile: boolean,
  ) {
    const { grid } = pages
    const side = Math.min(drawSideFor(Math.max(grid.width, grid.height), isTile), limit)
    this.#pages = pages
    this.#uniforms = uniforms
    this.#tileSide = side
    this.overview = new Overview(
      grid,
      Math.min(MAX_OVERVIEW_SIDE, MathUtils.floorPowerOfTwo(limit)),
      anisotropy,
      isTile,
    )
    this.preview = new Overview(grid, MathUtils.floorPowerOfTwo(side), anisotropy)

    const formats: PixelFormat[] = hasBorders ? [RGBAFormat, RGFormat, RGBAFormat] : [RGBAFormat, RGFormat]
    const tileOptions = { depthBuffer: false, minFilter: NearestFilter, magFilter: NearestFilter } as const
    this.#detail = formats.map((format) => pages.createTexture(format, UnsignedByteType))
    this.#detail[0].minFilter = this.#detail[0].magFilter = LinearFilter
    this.#detailTile = backend.createTarget(side, { ...tileOptions, count: formats.length })
    formats.forEach((format, i) => (this.#detailTile.textures[i].format = format))
    this.#overviewTile = backend.createTarget(side, { ...tileOptions, count: 2 })
    this.#overviewTile.textures[0].colorSpace = SRGBColorSpace
    this.#cover = createInput(side, RedIntegerFormat)
    this.#borderBiomes = hasBorders ? createInput(side, RGIntegerFormat) : null

    uniforms.terrainRelief.value = this.#detail[0]
    uniforms.terrainSplat.value = this.#detail[1]
    uniforms.terrainBorders.value = this.#detail[2] ?? null
    uniforms.terrainTileRelief.value = this.#detailTile.textures[0]
    uniforms.terrainTileSplat.value = this.#detailTile.textures[1]
    uniforms.terrainTileCover.value = this.#cover
    uniforms.terrainTileBorders.value = this.#borderBiomes
    uniforms.terrainFarStride.value = Math.max(this.overview.strideX, this.overview.strideZ, 1)
  }

  /** `area` is of the grid. */
  bakeDetail(device: TerrainDevice, grids: Grids, model: Model, area: TerrainRectangle): void {
    for (const tile of tilesOf(area, this.#tileSide)) {
      const cover = coverOf(grids, model, range(tile.column, tile.width), range(tile.row, tile.height))
      device.write(this.#cover, atCorner(tile), cover)
      if (this.#borderBiomes) {
        const borders = grids.biomes && runNow(findBorders(grids.biomes, model.borderRadius, tile))
        device.write(
          this.#borderBiomes,
          atCorner(tile),
          borders ? new Uint32Array(borders.buffer) : new Uint32Array(2 * sizeOf(tile)),
        )
      }
      this.#aimAt(tile, this.overview)
      device.draw('detail', this.#detailTile, tile)
      for (const { inGrid, inTexture } of this.#pages.partsOf(tile)) {
        const from = { column: inGrid.column - tile.column, row: inGrid.row - tile.row }
        this.#detail.forEach((texture, i) =>
          device.copy(this.#detailTile.textures[i], from, texture, inTexture),
        )
      }
    }
  }

  /** `area` is of the overview. The detail under it, and as far around as textures blend, must be baked. */
  bakeOverview(device: TerrainDevice, area: TerrainRectangle): void {
    for (const tile of tilesOf(area, this.#tileSide)) {
      this.#aimAt(tile, this.overview)
      this.#drawOverview(device, this.overview, tile)
    }
    this.#reduce(device, this.overview, area)
  }

  /** `area` is of the preview, which fits one tile. Each texel is made from the one sample under its centre. */
  bakePreview(device: TerrainDevice, grids: Grids, model: Model, area = wholeOf(this.preview)): void {
    const { preview } = this
    const columns = range(area.column, area.width).map((i) => Math.floor((i + 0.5) * preview.strideX))
    const rows = range(area.row, area.height).map((i) => Math.floor((i + 0.5) * preview.strideZ))
    device.write(this.#cover, atCorner(area), coverOf(grids, model, columns, rows))
    this.#aimAt(area, preview)
    device.draw('detail', this.#detailTile, area)
    this.#drawOverview(device, preview, area)
    this.#reduce(device, preview, area)
  }

  /** Frees what only passes use. three makes it anew for the next one. */
  freeScratch(): void {
    if (!this.#holdsScratch) return
    this.#holdsScratch = false
    for (const scratch of [this.#detailTile, this.#overviewTile, this.#cover, this.#borderBiomes])
      scratch?.dispose()
  }

  dispose(): void {
    this.freeScratch()
    for (const resource of [this.overview, this.preview, ...this.#detail]) resource.dispose()
  }

  #aimAt(tile: TerrainRectangle, overview: Overview): void {
    this.#holdsScratch = true
    this.#uniforms.terrainTileOrigin.value.set(tile.column, tile.row)
    this.#uniforms.terrainOverviewSize.value.set(overview.width, overview.height)
    this.#uniforms.terrainIsPreview.value = overview === this.preview
  }

  #drawOverview(device: TerrainDevice, { color, relief }: Overview, tile: TerrainRectangle): void {
    device.draw('overview', this.#overviewTile, tile)
    device.copy(this.#overviewTile.textures[0], CORNER, color, { ...tile, layer: 0 })
    device.copy(this.#overviewTile.textures[1], CORNER, relief, { ...tile, layer: 0 })
  }

  #reduce(device: TerrainDevice, { color, relief }: Overview, area: TerrainRectangle): void {
    device.reduce(color, area)
    device.reduce(relief, area)
  }
}
