import { DataArrayTexture, type PixelFormat, type TextureDataType } from 'three'
import { intersection, sizeOf, type GridSize, type TerrainRectangle } from '../ground/rectangle.ts'
import type { TextureArea } from './TerrainBackend.ts'

/** Texels that a page repeats of each neighbour, so that the widest blend kernel reads from one page alone. */
export const PAGE_APRON = 9

/** The layers that every device allows a texture array. */
export const MAX_PAGES = 256

/** The pages along one side of the grid. */
interface Split {
  count: number
  /** The cells that each page is in charge of. */
  cells: number
  /** The texels that each page holds. */
  texels: number
}

function split(texels: number, limit: number): Split {
  if (texels <= limit) return { count: 1, cells: texels - 1, texels }
  const count = Math.ceil((texels - 1) / Math.max(limit - 1 - 2 * PAGE_APRON, 1))
  const cells = Math.ceil((texels - 1) / count)
  return { count, cells, texels: cells + 1 + 2 * PAGE_APRON }
}

/**
 * How a grid is laid out in the layers of a texture array. It is a single page unless the device's limit is lower:
 * grids of 2ⁿ + 1 samples are just one over a phone's. The shaders' twin is `terrainPage`.
 */
export class Pages {
  readonly grid: GridSize
  readonly across: Split
  readonly down: Split

  constructor({ width, height }: GridSize, limit: number) {
    this.grid = { width, height }
    this.across = split(width, limit)
    this.down = split(height, limit)
  }

  get count(): number {
    return this.across.count * this.down.count
  }

  /** Blank on the GPU, and with no copy on the CPU. */
  createTexture(format: PixelFormat, type: TextureDataType): DataArrayTexture {
    const texture = new DataArrayTexture(null, this.across.texels, this.down.texels, this.count)
    Object.assign(texture, { format, type, needsUpdate: true })
    texture.source.dataReady = false
    return texture
  }

  /** Each part of an area that some page holds: where it lies in the grid, and where in the texture. */
  *partsOf(area: TerrainRectangle): Generator<{ inGrid: TerrainRectangle; inTexture: TextureArea }> {
    const { across, down } = this
    for (let layer = 0; layer < this.count; layer++) {
      const column = Math.max((layer % across.count) * across.cells - PAGE_APRON, 0)
      const row = Math.max(Math.floor(layer / across.count) * down.cells - PAGE_APRON, 0)
      const inGrid = intersection(area, { column, row, width: across.texels, height: down.texels })
      if (sizeOf(inGrid) === 0) continue
      yield { inGrid, inTexture: { ...inGrid, column: inGrid.column - column, row: inGrid.row - row, layer } }
    }
  }
}
