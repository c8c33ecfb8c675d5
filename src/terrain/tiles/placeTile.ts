// Where one tile lies, as its shaders and its overlays have to know.
import { MathUtils, Vector2, Vector4 } from 'three'
import type { Georeference } from '../geo/Georeference.ts'
import type { Relief } from '../ground/buildRelief.ts'
import type { TileFrame } from '../ground/TileFrame.ts'
import type { ImageOverlay } from '../overlay/Overlay.ts'
import type { TileStore } from './TileStore.ts'
import { squareOf, type TileKey, type Tiling } from './Tiling.ts'

/** Finest cells after which textures start over, so that a 32-bit float still places them to 1/500 of a cell. */
const TEXTURE_PERIOD = 2 ** 15

/** Textures start over on the borders of tiles that are this many of the finest wide. */
const SEAM_TILES = 16

/** In cells: how far imagery reaches past its tile, so that rounding leaves no pixel on the edge bare. */
const IMAGERY_BLEED = 1 / 32

/** Along one axis: a tile's centre, counted from a start of the textures that is near it. */
function textureOriginOf(cells: number, corner: number, size: number, finestTiles: number): number {
  const home = Math.round(-corner / size / SEAM_TILES) * SEAM_TILES
  const half = TEXTURE_PERIOD / 2
  return (
    ((MathUtils.euclideanModulo((finestTiles - home) * cells + half, TEXTURE_PERIOD) - half) * size) / cells
  )
}

export function frameOf(tiling: Tiling, key: TileKey, apron: number, drawn: Relief): TileFrame {
  const { x, z, sizeX, sizeZ, cells } = tiling
  const { minX, minZ, maxX, maxZ } = squareOf(tiling, key)
  const step = 2 ** key.level
  // Noise is computed in 32-bit integers, which wrap alike on the CPU and the GPU.
  const firstTexelOf = (tiles: number): number => ((tiles * cells - apron) * step) | 0
  return {
    apron,
    drawn,
    skirts: new Vector4(0, 0, 0, 0),
    shadowSkirts: new Vector4(0, 0, 0, 0),
    origin: new Vector2((minX + maxX) / 2, (minZ + maxZ) / 2),
    textureOrigin: new Vector2(
      textureOriginOf(cells, x, sizeX, (key.column + 0.5) * step),
      textureOriginOf(cells, z, sizeZ, (key.row + 0.5) * step),
    ),
    firstTexel: new Vector2(firstTexelOf(key.column), firstTexelOf(key.row)),
    texelStep: step,
  }
}

/** Of a tile and `margin` of its cells around it. */
export function geoOf({ tiling, source }: TileStore, key: TileKey, margin: number): Georeference | undefined {
  const { minX, minZ, maxX, maxZ } = squareOf(tiling, key)
  const [dx, dz] = [maxX - minX, maxZ - minZ].map((side) => (side * margin) / tiling.cells)
  return source.georeferenceOf({ minX: minX - dx, minZ: minZ - dz, maxX: maxX + dx, maxZ: maxZ + dz })
}

/** The tile's own picture, or that of the tile which stands in for it. */
export function imageryOf(store: TileStore, key: TileKey): ImageOverlay | undefined {
  const cover = store.coverOf(key)
  const image = cover?.data.image
  return image && { image, bounds: geoOf(store, cover.key, IMAGERY_BLEED)?.bounds }
}
