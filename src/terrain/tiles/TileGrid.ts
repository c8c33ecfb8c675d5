import { MathUtils } from 'three'
import { between, grow, intersection, lastColumn, lastRow, wholeOf } from '../ground/rectangle.ts'
import type { GridSize, TerrainRectangle } from '../ground/rectangle.ts'
import type { TileData } from './TileSource.ts'
import type { TileStore } from './TileStore.ts'
import type { TileKey } from './Tiling.ts'

interface Cover {
  key: TileKey
  data: TileData
}

/** The tile's eight neighbours and then the tile, whose own samples so win on an edge that they share. */
const BLOCKS = [
  [-1, -1],
  [0, -1],
  [1, -1],
  [-1, 0],
  [1, 0],
  [-1, 1],
  [0, 1],
  [1, 1],
  [0, 0],
]

/** On the triangles that the tile is drawn with. A corner that has no share cannot make a hole. */
function interpolate({ heights, side }: TileData, east: number, south: number): number {
  const column = Math.floor(east)
  const row = Math.floor(south)
  const u = east - column
  const v = south - row
  const first = row * side + column
  if (u + v > 1) {
    const last = heights[first + side + 1]
    return last + (heights[first + side] - last) * (1 - u) + (heights[first + 1] - last) * (1 - v)
  }
  const own = heights[first]
  return own + (u && (heights[first + 1] - own) * u) + (v && (heights[first + side] - own) * v)
}

/** Moves a square grid's values `share` of a cell to the south-east, in place. Its first row and column stay. */
function shift(heights: Float32Array, side: number, share: number): void {
  for (let start = 0; start < heights.length; start += side)
    for (let i = start + side - 1; i > start; i--) heights[i] += (heights[i - 1] - heights[i]) * share
  for (let i = heights.length - 1; i >= side; i--) heights[i] += (heights[i - side] - heights[i]) * share
}

/** A tile's samples and its apron. There is one more row and column to the north-west, which `shift` spoils. */
export interface Assembly extends GridSize {
  heights: Float32Array<ArrayBuffer>
  biomes: Uint16Array<ArrayBuffer> | undefined
}

/**
 * Puts a tile's grid together from the tile and its neighbours. For each that has not arrived, the finest tile
 * that holds it stands in, and if there is none, the tile's own edge is carried on.
 */
export class TileGrid implements GridSize {
  readonly width: number
  readonly height: number
  readonly apron: number
  readonly #store: TileStore
  readonly #key: TileKey
  /** For each of `BLOCKS`: the level that it was last read from. */
  readonly #levels = BLOCKS.map(() => Infinity)

  constructor(store: TileStore, key: TileKey, apron: number) {
    this.width = this.height = store.tiling.cells + 1 + 2 * apron
    this.apron = apron
    this.#store = store
    this.#key = key
  }

  /** The areas for which finer data has arrived since the last call. */
  takeImproved(): TerrainRectangle[] {
    return BLOCKS.flatMap((block, i) => {
      if (this.#levels[i] === this.#key.level) return []
      const level = this.#coverOf(block)?.key.level ?? Infinity
      if (level >= this.#levels[i]) return []
      this.#levels[i] = level
      return grow(this.#areaOf(block, 0), this.#isShifted ? 1 : 0, this)
    })
  }

  /** Undefined if nothing in memory covers the tile. */
  assemble(): Assembly | undefined {
    const own = this.#coverOf([0, 0])
    if (!own) return undefined
    const side = this.width + 1
    const covers = BLOCKS.map((block) => this.#coverOf(block) ?? own)
    const hasBiomes = covers.some(({ data }) => data.biomes)
    const assembly = {
      width: side,
      height: side,
      heights: new Float32Array(side * side),
      biomes: hasBiomes ? new Uint16Array(side * side) : undefined,
    }
    BLOCKS.forEach((block, i) => this.#fill(assembly, this.#areaOf(block, 1), covers[i]))
    if (this.#isShifted) shift(assembly.heights, side, this.#offsetOf(this.#key) / 2 ** this.#key.level)
    return assembly
  }

  /** The centres of coarse pixels lie between the samples of the grid, which runs through the finest ones. */
  get #isShifted(): boolean {
    return this.#offsetOf(this.#key) > 0
  }

  /** Finest cells from a tile's corner to its first value. */
  #offsetOf({ level }: TileKey): number {
    return this.#store.tiling.hasPixels ? (2 ** level - 1) / 2 : 0
  }

  #coverOf([east, south]: number[]): Cover | undefined {
    const { level, column, row } = this.#key
    return this.#store.coverOf({ level, column: column + east, row: row + south })
  }

  /** Where a block lies in the grid, if that has `spare` more rows and columns to the north-west. */
  #areaOf([east, south]: number[], spare: number): TerrainRectangle {
    const { cells, hasPixels } = this.#store.tiling
    const [column, row] = [east, south].map((tiles) => spare + this.apron + tiles * cells)
    const last = hasPixels ? cells - 1 : cells
    const whole = wholeOf({ width: this.width + spare, height: this.height + spare })
    return intersection(between(column, row, column + last, row + last), whole)
  }

  #fill({ width, heights, biomes }: Assembly, area: TerrainRectangle, { key, data }: Cover): void {
    const { cells } = this.#store.tiling
    const own = this.#key
    const placeIn = (axis: 'column' | 'row', index: number): number => {
      const finest = (own[axis] * cells + index - this.apron - 1) * 2 ** own.level + this.#offsetOf(own)
      const place = (finest - this.#offsetOf(key)) / 2 ** key.level - key[axis] * cells
      return MathUtils.clamp(place, 0, data.side - 1)
    }
    const columns = Float64Array.from({ length: area.width }, (_, i) => placeIn('column', area.column + i))
    const isOneToOne = key.level === own.level && columns[area.width - 1] - columns[0] === area.width - 1
    for (let row = area.row; row <= lastRow(area); row++) {
      const south = placeIn('row', row)
      if (isOneToOne) {
        const [from, to] = [south * data.side + columns[0], row * width + area.column]
        heights.set(data.heights.subarray(from, from + area.width), to)
        if (data.biomes) biomes?.set(data.biomes.data.subarray(from, from + area.width), to)
        continue
      }
      for (let column = area.column, end = lastColumn(area); column <= end; column++) {
        const east = columns[column - area.column]
        heights[row * width + column] = interpolate(data, east, south)
        if (biomes && data.biomes)
          biomes[row * width + column] = data.biomes.data[Math.round(south) * data.side + Math.round(east)]
      }
    }
  }
}
