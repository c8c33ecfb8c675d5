// Where one tile lies, as its shaders and its overlays have to know.
import { Vector2, Vector4 } from 'three'
import type { Georeference } from '../geo/Georeference.ts'
import type { Relief } from '../ground/buildRelief.ts'
import { TEXTURE_SPAN, type TileFrame } from '../ground/TileFrame.ts'
import type { TileImagery } from '../overlay/Overlay.ts'
import type { TileStore } from './TileStore.ts'
import { squareOf, type TileKey, type Tiling } from './Tiling.ts'

function textureOriginOf({ sizeX, sizeZ, cells }: Tiling, origin: Vector2): Vector2 {
  // Rounded as the shaders' `terrainFinestCell` is.
  const period = 2 * TEXTURE_SPAN * Math.fround(Math.sqrt(sizeX * sizeZ) / cells)
  return origin.clone().addScaledVector(origin.clone().divideScalar(period).round(), -period)
}

export function frameOf(tiling: Tiling, key: TileKey, apron: number, drawn: Relief): TileFrame {
  const { cells } = tiling
  const { minX, minZ, maxX, maxZ } = squareOf(tiling, key)
  const origin = new Vector2((minX + maxX) / 2, (minZ + maxZ) / 2)
  const step = 2 ** key.level
  // Noise is computed in 32-bit integers, which wrap alike on the CPU and the GPU.
  const firstTexelOf = (tiles: number): number => ((tiles * cells - apron) * step) | 0
  return {
    apron,
    drawn,
    skirts: new Vector4(0, 0, 0, 0),
    shadowSkirts: new Vector4(0, 0, 0, 0),
    origin,
    textureOrigin: textureOriginOf(tiling, origin),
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

/** The tile's own picture, or that of the finest tile around it that has one. */
export function imageryOf(store: TileStore, key: TileKey, { origin }: TileFrame): TileImagery | undefined {
  const cover = store.imageryCoverOf(key)
  const image = cover?.imagery?.content
  if (!image) return undefined
  const { tiling } = store
  const { minX, minZ, maxX, maxZ } = squareOf(tiling, cover.key)
  // The grid runs through the centres of the finest pixels, so a web tile's own edges lie half of one to the north-west.
  const offset = tiling.hasPixels ? 0.5 / tiling.cells : 0
  const [x, z] = [origin.x + offset * tiling.sizeX, origin.y + offset * tiling.sizeZ]
  return { image, edges: [minX - x, minZ - z, maxX - x, maxZ - z] }
}
