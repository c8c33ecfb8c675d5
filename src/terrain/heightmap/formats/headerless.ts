import { MAX_SIDE, type HeightmapOptions } from '../Heightmap.ts'
import type { InputFile } from '../InputFile.ts'
import { checkSize, type Raster } from '../Raster.ts'
import type { Task } from '../Task.ts'
import { degreesToMetres } from './degrees.ts'
import { readSamples, type SampleType } from './samples.ts'

/** Past this many times the roughness of the other byte order, a RAW file is surely being misread. */
const SWAPPED_ROUGHNESS = 8

function gridOf(bytes: Uint8Array, type: SampleType, width: number | undefined, task: Task): Raster {
  const count = bytes.length / (type.bits / 8)
  const columns = width ?? Math.sqrt(count)
  const rows = count / columns
  if (width !== undefined && width > MAX_SIDE) checkSize(width, Math.ceil(rows), task)
  if (!Number.isInteger(columns) || !Number.isInteger(rows)) {
    const problem = width
      ? `whole number of rows of width ${width}. Either the width is wrong`
      : 'square. Either it needs the option width,'
    const size = `has ${bytes.length} bytes, which as ${type.bits}-bit samples make no`
    throw task.error('invalid-file', `${size} ${problem} or the file is truncated.`)
  }
  checkSize(columns, rows, task)
  const rowBytes = bytes.length / rows
  return {
    width: columns,
    height: rows,
    channels: 1,
    async read(sink) {
      for (let row = 0; row < rows; row++) {
        sink(readSamples(bytes.subarray(row * rowBytes), type, columns), row * columns, 1)
        await task.pause(row / rows)
      }
    },
  }
}

/** The sum of the steps between samples in the middle of the file. */
function roughness(bytes: Uint8Array, littleEndian: boolean): number {
  const middle = bytes.subarray((bytes.length >> 2) * 2)
  const type = { kind: 'uint', bits: 16, littleEndian } as const
  const samples = readSamples(middle, type, Math.min(4096, middle.length / 2))
  let sum = 0
  for (let at = 1; at < samples.length; at++) sum += Math.abs(samples[at] - samples[at - 1])
  return sum
}

/** RAW as terrain tools write it: unsigned 16-bit samples, or floats in a `.r32`. */
export async function openRaw(
  file: InputFile,
  task: Task,
  name: string,
  { width, littleEndian }: HeightmapOptions,
): Promise<Raster> {
  const bits = /\.r32$/i.test(name) ? 32 : 16
  const type: SampleType = { kind: bits === 32 ? 'float' : 'uint', bits, littleEndian: littleEndian ?? true }
  const bytes = await file.readAll((MAX_SIDE ** 2 * bits) / 8)
  const grid = gridOf(bytes, type, width, task)
  if (type.kind === 'float') return { ...grid, measured: true, unitless: true }
  if (littleEndian === undefined && roughness(bytes, true) > SWAPPED_ROUGHNESS * roughness(bytes, false)) {
    task.warn('looks big-endian. If the terrain is all spikes, pass littleEndian: false.')
  }
  return { ...grid, white: 65535 }
}

/** An SRTM tile: one degree square, edges included, named after its south-west corner. */
export async function openHgt(
  file: InputFile,
  task: Task,
  name: string,
  options: HeightmapOptions,
): Promise<Raster> {
  const bytes = await file.readAll(MAX_SIDE ** 2 * 2)
  // Some one-second tiles beyond 50° keep every other column.
  const width = options.width ?? (bytes.length === 1801 * 3601 * 2 ? 1801 : undefined)
  const grid = gridOf(bytes, { kind: 'int', bits: 16, littleEndian: false }, width, task)

  const corner = /([ns])([0-8]\d)_?[ew]\d{3}[^/]*$/i.exec(name)
  const latitude = corner ? Number(corner[2]) * (/s/i.test(corner[1]) ? -1 : 1) + 0.5 : 0
  const isTile = corner ? grid.width > 1 && grid.height > 1 : grid.height === 1201 || grid.height === 3601
  const cellSize = isTile ? degreesToMetres(1 / (grid.width - 1), 1 / (grid.height - 1), latitude) : undefined
  return { ...grid, measured: true, noData: -32768, cellSize }
}
