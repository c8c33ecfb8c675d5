import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  NoColorSpace,
  SRGBColorSpace,
  type ColorSpace,
} from 'three'
import {
  between,
  intersection,
  lastColumn,
  lastRow,
  wholeOf,
  type GridSize,
  type TerrainRectangle,
} from '../ground/rectangle.ts'

function createMipmapped(
  { width, height }: GridSize,
  colorSpace: ColorSpace,
  anisotropy: number,
): DataTexture {
  const texture = new DataTexture(null, width, height)
  let levels = 1
  while (Math.max(width, height) % 2 ** levels === 0) levels++
  texture.mipmaps = Array.from({ length: levels }, (_, level) => ({
    data: new Uint8Array(0),
    width: Math.max(width >> level, 1),
    height: Math.max(height >> level, 1),
  }))
  Object.assign(texture, {
    colorSpace,
    anisotropy,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
  })
  texture.source.dataReady = false
  texture.needsUpdate = true
  return texture
}

/**
 * The whole ground as seen from afar. Unlike texture ids, it can be mipmapped. Its sides are powers of two, so
 * that a mipmap can be redone by rectangle, and it is stretched from edge to edge of the grid. That of a
 * tile has a texel for each cell, to line up with its neighbours', and as many mipmaps as its side can be halved.
 */
export class Overview implements GridSize {
  readonly width: number
  readonly height: number
  /** Colour times coverage, and coverage, which is 0 over holes: so a hole darkens no mipmap. */
  readonly color: DataTexture
  /**
   * The normal's x and z, the roughness, and the shading of hollows and ridges. The roughness's lowest bit says that
   * one texture alone shows in the texel, which spares most pixels the count of the ids around them.
   */
  readonly relief: DataTexture
  /** Cells for each texel. */
  readonly strideX: number
  readonly strideZ: number

  constructor(grid: GridSize, maxSide: number, anisotropy: number, isTile = false) {
    const sideFor = (texels: number): number =>
      Math.min(isTile ? texels - 1 : 2 ** Math.round(Math.log2(texels - 1)), maxSide)
    this.width = sideFor(grid.width)
    this.height = sideFor(grid.height)
    this.strideX = (grid.width - 1) / this.width
    this.strideZ = (grid.height - 1) / this.height
    this.color = createMipmapped(this, SRGBColorSpace, anisotropy)
    this.relief = createMipmapped(this, NoColorSpace, anisotropy)
  }

  /** Its texels that lie within `reach` cells of an area of the grid. */
  over(area: TerrainRectangle, reach: number): TerrainRectangle {
    const texels = between(
      Math.floor((area.column - reach) / this.strideX),
      Math.floor((area.row - reach) / this.strideZ),
      Math.floor((lastColumn(area) + reach) / this.strideX),
      Math.floor((lastRow(area) + reach) / this.strideZ),
    )
    return intersection(texels, wholeOf(this))
  }

  dispose(): void {
    this.color.dispose()
    this.relief.dispose()
  }
}
