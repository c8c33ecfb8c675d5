import { MAX_SIDE } from './Heightmap.ts'
import type { Task } from './Task.ts'

/** Takes pixels of one row, channels interleaved. The first belongs in `cell`, and each next one `step` cells on. */
export type RunSink = (samples: ArrayLike<number>, cell: number, step: number) => void

/** A file whose header has been checked, and whose pixels come a run at a time, so that none are held twice. */
export interface Raster {
  width: number
  height: number
  /** 1 grey or height, 2 with alpha, 3 RGB, 4 RGBA. */
  channels: number
  /** The largest value of an unsigned sample type. */
  white?: number
  /** Whether a single channel holds real heights, rather than fractions of `white`. */
  measured?: boolean
  /** Whether floats that all lie from 0 to 1 are fractions, as terrain tools write them. */
  unitless?: boolean
  /** Whether an alpha of 0 means no data. In an ordinary image it may be any other layer. */
  masked?: boolean
  /** By how many levels compression may have tinted a grey. */
  tint?: number
  /** The stored value that the file declares to be no data. */
  noData?: number
  /** Metres are `stored × scale + offset`. */
  scale?: number
  offset?: number
  cellSize?: [number, number]
  read(sink: RunSink): Promise<void>
}

export function checkSize(width: number, height: number, task: Task): void {
  if (width > MAX_SIDE || height > MAX_SIDE) {
    throw task.error(
      'too-large',
      `is too large: ${width} × ${height} samples, and the limit is ${MAX_SIDE} a side. Crop it or scale it down.`,
    )
  }
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw task.error('invalid-file', `gives its size as ${width} × ${height}, which is no grid.`)
  }
}
