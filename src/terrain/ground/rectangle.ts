/** A block of a terrain's samples. Columns count from the west edge, at -x, and rows from the north, at -z. */
export interface TerrainRectangle {
  column: number
  row: number
  width: number
  height: number
}

export interface GridSize {
  width: number
  height: number
}

export type GridValues = Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer> | Uint8Array<ArrayBuffer>

/** From its first and last columns and rows. It is empty if a last one comes before its first. */
export function between(west: number, north: number, east: number, south: number): TerrainRectangle {
  return {
    column: west,
    row: north,
    width: Math.max(east - west + 1, 0),
    height: Math.max(south - north + 1, 0),
  }
}

export const lastColumn = ({ column, width }: TerrainRectangle): number => column + width - 1
export const lastRow = ({ row, height }: TerrainRectangle): number => row + height - 1
export const sizeOf = ({ width, height }: GridSize): number => width * height
export const wholeOf = ({ width, height }: GridSize): TerrainRectangle => ({
  column: 0,
  row: 0,
  width,
  height,
})

export function intersection(a: TerrainRectangle, b: TerrainRectangle): TerrainRectangle {
  return between(
    Math.max(a.column, b.column),
    Math.max(a.row, b.row),
    Math.min(lastColumn(a), lastColumn(b)),
    Math.min(lastRow(a), lastRow(b)),
  )
}

export function union(a: TerrainRectangle, b: TerrainRectangle): TerrainRectangle {
  return between(
    Math.min(a.column, b.column),
    Math.min(a.row, b.row),
    Math.max(lastColumn(a), lastColumn(b)),
    Math.max(lastRow(a), lastRow(b)),
  )
}

/** Wider by `reach` on every side, as far as the grid goes. */
export function grow(area: TerrainRectangle, reach: number, grid: GridSize): TerrainRectangle {
  const grown = between(
    area.column - reach,
    area.row - reach,
    lastColumn(area) + reach,
    lastRow(area) + reach,
  )
  return intersection(grown, wholeOf(grid))
}

/** Cuts an area into squares of `side`, from its north-west corner. Those on its far edges are smaller. */
export function* tilesOf(area: TerrainRectangle, side: number): Generator<TerrainRectangle> {
  for (let row = area.row; row <= lastRow(area); row += side) {
    for (let column = area.column; column <= lastColumn(area); column += side) {
      yield intersection({ column, row, width: side, height: side }, area)
    }
  }
}

/** How much larger than its parts a merged rectangle may be. */
const MERGE_SLACK = 1.5

/** Merges the rectangles that are cheaper to redo as one, such as the dabs of a stroke. */
export function coalesce(areas: readonly TerrainRectangle[]): TerrainRectangle[] {
  const groups: { area: TerrainRectangle; parts: number }[] = []
  for (const area of areas) {
    const size = sizeOf(area)
    const group = groups.findLast(
      (other) => sizeOf(union(other.area, area)) <= MERGE_SLACK * (other.parts + size),
    )
    if (!group) groups.push({ area, parts: size })
    else {
      group.area = union(group.area, area)
      group.parts = Math.min(group.parts + size, sizeOf(group.area))
    }
  }
  return groups.map((group) => group.area)
}

/** Copies an area of a grid into `target`, row by row. */
export function copyOut<Target extends GridValues>(
  grid: GridValues,
  gridWidth: number,
  area: TerrainRectangle,
  target: Target,
): Target {
  for (let row = 0; row < area.height; row++) {
    const start = (area.row + row) * gridWidth + area.column
    target.set(grid.subarray(start, start + area.width), row * area.width)
  }
  return target
}

/** The reverse of `copyOut`. */
export function copyIn(
  grid: GridValues,
  gridWidth: number,
  area: TerrainRectangle,
  values: GridValues,
): void {
  for (let row = 0; row < area.height; row++) {
    const start = row * area.width
    grid.set(values.subarray(start, start + area.width), (area.row + row) * gridWidth + area.column)
  }
}
