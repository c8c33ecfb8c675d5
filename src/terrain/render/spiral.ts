import {
  between,
  intersection,
  lastColumn,
  lastRow,
  sizeOf,
  tilesOf,
  union,
  wholeOf,
  type GridSize,
  type TerrainRectangle,
} from '../ground/rectangle.ts'

/** A place on a grid, as shares of its width and height. */
export interface Focus {
  u: number
  v: number
}

export interface SpiralStep {
  tile: TerrainRectangle
  /** The rectangle that is complete once this tile is. */
  covered: TerrainRectangle
}

/** The strips of one tile's width along each side of an area. */
const STRIPS: ((area: TerrainRectangle, side: number) => TerrainRectangle)[] = [
  (area, side) => between(area.column - side, area.row, area.column - 1, lastRow(area)),
  (area, side) => between(area.column, area.row - side, lastColumn(area), area.row - 1),
  (area, side) => ({ ...area, column: lastColumn(area) + 1, width: side }),
  (area, side) => ({ ...area, row: lastRow(area) + 1, height: side }),
]

/** Every tile of a grid, outwards from the one at the focus, in an order that keeps what is done a rectangle. */
export function* spiralOver(grid: GridSize, side: number, { u, v }: Focus): Generator<SpiralStep, void> {
  const whole = wholeOf(grid)
  const start = (share: number, texels: number): number => Math.floor((share * (texels - 1)) / side) * side
  let covered = intersection(
    { column: start(u, grid.width), row: start(v, grid.height), width: side, height: side },
    whole,
  )
  yield { tile: covered, covered }
  for (let turn = 0; sizeOf(covered) < sizeOf(whole); turn++) {
    const strip = intersection(STRIPS[turn % STRIPS.length](covered, side), whole)
    const tiles = [...tilesOf(strip, side)]
    for (const tile of tiles) {
      if (tile === tiles.at(-1)) covered = union(covered, strip)
      yield { tile, covered }
    }
  }
}
