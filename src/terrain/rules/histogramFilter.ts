import type { Steps } from '../../tasks/steps.ts'
import { grow, lastColumn, lastRow, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'

export interface IdMap {
  width: number
  height: number
  data: Uint16Array<ArrayBuffer>
}

/** One sparse histogram for each column, in a run of `stride` entries. An entry is a count above a 16-bit id. */
class Columns {
  readonly entries: Int32Array
  readonly ends: Int32Array
  readonly stride: number

  constructor(width: number, stride: number) {
    this.stride = stride
    this.entries = new Int32Array(width * stride)
    this.ends = Int32Array.from({ length: width }, (_, column) => column * stride)
  }

  add(column: number, id: number): void {
    const { entries, ends } = this
    const end = ends[column]
    let at = column * this.stride
    while (at < end && (entries[at] & 0xffff) !== id) at++
    if (at < end) entries[at] += 0x10000
    else entries[ends[column]++] = 0x10000 | id
  }

  remove(column: number, id: number): void {
    const { entries } = this
    let at = column * this.stride
    while ((entries[at] & 0xffff) !== id) at++
    if ((entries[at] -= 0x10000) === id) entries[at] = entries[--this.ends[column]]
  }
}

/** The ids in one box. It is reused from texel to texel. */
class Histogram {
  /** The first `size` are present, in no order. */
  readonly ids = new Uint16Array(65536)
  size = 0
  /** Texels, by id. */
  readonly counts = new Int32Array(65536)

  enter({ entries, ends, stride }: Columns, column: number): void {
    const { counts, ids } = this
    for (let at = column * stride, end = ends[column]; at < end; at++) {
      const entry = entries[at]
      const count = counts[entry & 0xffff]
      if (count === 0) ids[this.size++] = entry & 0xffff
      counts[entry & 0xffff] = count + (entry >> 16)
    }
  }

  leave({ entries, ends, stride }: Columns, column: number): void {
    const { counts, ids } = this
    for (let at = column * stride, end = ends[column]; at < end; at++) {
      const entry = entries[at]
      if ((counts[entry & 0xffff] -= entry >> 16) > 0) continue
      let place = 0
      while (ids[place] !== (entry & 0xffff)) place++
      ids[place] = ids[--this.size]
    }
  }

  clear(): void {
    while (this.size > 0) this.counts[this.ids[--this.size]] = 0
  }
}

/**
 * The single histogram filter: calls `visit` for each texel of `area`, row by row, with the ids in the box of
 * `radius` around it, which is cut off at the map's edges.
 * Column histograms slide down and one histogram slides along their row, so a texel costs a step for each
 * distinct id in a column, however large the box.
 */
export function* histogramFilter(
  map: IdMap,
  radius: number,
  visit: (texel: number, box: Histogram) => void,
  area: TerrainRectangle = wholeOf(map),
): Steps {
  const { width, data } = map
  const read = grow(area, radius, map)
  const columns = new Columns(read.width, Math.min(2 * radius + 1, read.height))
  const box = new Histogram()

  function slideDown(z: number): void {
    const leaving = (z - radius - 1) * width + read.column
    const entering = (z + radius) * width + read.column
    const leaves = z - radius - 1 >= read.row
    const enters = z + radius <= lastRow(read)
    for (let x = 0; x < read.width; x++) {
      if (leaves && enters && data[leaving + x] === data[entering + x]) continue
      if (leaves) columns.remove(x, data[leaving + x])
      if (enters) columns.add(x, data[entering + x])
    }
  }

  // Here x counts from the first column that is read.
  function slideAlong(z: number): void {
    const first = area.column - read.column
    const last = lastColumn(area) - read.column
    for (let x = -radius; x <= last; x++) {
      if (x + radius < read.width) box.enter(columns, x + radius)
      if (x > radius) box.leave(columns, x - radius - 1)
      if (x >= first) visit(z * width + read.column + x, box)
    }
    box.clear()
  }

  for (let z = read.row - radius; z <= lastRow(area); z++) {
    slideDown(z)
    if (z >= area.row) slideAlong(z)
    yield
  }
}

/** Each id's share of the box around one texel. For a single texel, counting beats sliding. */
export function sharesAround(
  { width, height, data }: IdMap,
  x: number,
  z: number,
  radius: number,
): Map<number, number> {
  const [west, east] = [Math.max(x - radius, 0), Math.min(x + radius, width - 1)]
  const [north, south] = [Math.max(z - radius, 0), Math.min(z + radius, height - 1)]
  const shares = new Map<number, number>()
  for (let row = north; row <= south; row++) {
    for (let at = row * width + west, end = row * width + east; at <= end;) {
      const start = at
      while (at <= end && data[at] === data[start]) at++
      shares.set(data[start], (shares.get(data[start]) ?? 0) + at - start)
    }
  }
  for (const [id, count] of shares) shares.set(id, count / ((east - west + 1) * (south - north + 1)))
  return shares
}
