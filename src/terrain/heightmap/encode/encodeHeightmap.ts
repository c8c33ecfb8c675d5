import { runInSlices, type Steps } from '../../../tasks/steps.ts'
import { show } from '../../../units/PickError.ts'
import { checkChoice, checkNumber, checkObject } from '../../check.ts'
import { TerrainError } from '../../TerrainError.ts'
import { eachRow, rangeOf, type Range } from '../decode/Grid.ts'
import { MAX_SIDE, type Heightmap } from '../Heightmap.ts'
import { bytesSource } from '../input/ByteSource.ts'
import { Load } from '../Load.ts'
import { generalWorker } from '../worker/workers.ts'

export interface EncodeOptions {
  /** For `'png'` and `'raw'`: the heights of levels 0 and 65535. Default: the lowest and highest height. */
  range?: readonly number[]
}

const WHITE = 65535
/** Making a Blob copies its bytes at once, so a large one is put together from parts of this size. */
const PART_BYTES = 2 ** 22

function checkHeightmap(heightmap: Heightmap): void {
  checkObject('encodeHeightmap: heightmap', heightmap)
  const [width, height] = (['width', 'height'] as const).map((side) =>
    checkNumber(`encodeHeightmap: heightmap.${side}`, heightmap[side], {
      min: 1,
      max: MAX_SIDE,
      whole: true,
    }),
  )
  if (heightmap.data?.length === width * height) return
  const problem = `must hold ${width} × ${height} values; got ${show(heightmap.data?.length)}`
  throw new TerrainError('invalid-option', `encodeHeightmap: heightmap.data ${problem}.`)
}

function chooseRange(heightmap: Heightmap, found: Range, range: EncodeOptions['range']): Range {
  if (range === undefined) {
    const isFractions = heightmap.normalized && found.min >= 0 && found.max <= 1
    return isFractions ? { min: 0, max: 1 } : found
  }
  const [min, max] = Array.isArray(range) ? range : []
  if (range?.length !== 2 || !(Number.isFinite(max - min) && min < max)) {
    const message = `encodeHeightmap: range must be [low, high], with low below high; got ${show(range)}.`
    throw new TerrainError('invalid-option', message)
  }
  const halfLevel = (max - min) / WHITE / 2
  if (found.min >= min - halfLevel && found.max <= max + halfLevel) return { min, max }
  throw new TerrainError(
    'invalid-option',
    `encodeHeightmap: range [${min}, ${max}] would cut off heights, which run from ${found.min} to ${found.max}.`,
  )
}

/** A copy in which all that is no height is NaN. */
function* toFloats({ width, height, data }: Heightmap): Steps<Float32Array<ArrayBuffer>> {
  const floats = new Float32Array(width * height)
  yield* eachRow({ width, height }, (first, end) => {
    for (let cell = first; cell < end; cell++) floats[cell] = Number.isFinite(data[cell]) ? data[cell] : NaN
  })
  return floats
}

/** A hole is level 0, and has alpha 0 if there are two channels. */
function* toLevels(grid: Heightmap, { min, max }: Range, channels: number): Steps<Uint16Array<ArrayBuffer>> {
  const { data } = grid
  const levels = new Uint16Array(data.length * channels)
  const perUnit = max > min ? WHITE / (max - min) : 0
  yield* eachRow(grid, (first, end) => {
    for (let cell = first; cell < end; cell++) {
      if (Number.isNaN(data[cell])) continue
      levels[cell * channels] = Math.max(0, Math.min(WHITE, Math.round((data[cell] - min) * perUnit)))
      if (channels === 2) levels[cell * 2 + 1] = WHITE
    }
  })
  return levels
}

function* hasHoles(grid: Heightmap): Steps<boolean> {
  let found = false
  yield* eachRow(grid, (first, end) => {
    for (let cell = first; cell < end && !found; cell++) found = Number.isNaN(grid.data[cell])
  })
  return found
}

function* toBlob(buffers: ArrayBuffer[], type: string): Steps<Blob> {
  const parts: Blob[] = []
  for (const buffer of buffers) {
    for (let at = 0; at < buffer.byteLength; at += PART_BYTES) {
      yield void parts.push(new Blob([new Uint8Array(buffer).subarray(at, at + PART_BYTES)]))
    }
  }
  return new Blob(parts, { type })
}

/**
 * Writes heights as a file: `'tiff'` keeps every float, the holes, the cell size and the georeference. `'png'`
 * and little-endian `'raw'` hold 16-bit levels over a `range`; a hole is transparent in a PNG, and 0 in RAW.
 */
export async function encodeHeightmap(
  heightmap: Heightmap,
  format: 'tiff' | 'png' | 'raw',
  options: EncodeOptions = {},
): Promise<Blob> {
  checkHeightmap(heightmap)
  checkChoice('encodeHeightmap: format', format, ['tiff', 'png', 'raw'])
  checkObject('encodeHeightmap: options', options, ['range'])
  const { width, height } = heightmap
  const grid = { width, height, data: await runInSlices(toFloats(heightmap)) }
  if (format === 'tiff') {
    const { tiffHeader } = await import('./tiffHeader.ts')
    return runInSlices(toBlob([await tiffHeader(heightmap), grid.data.buffer], 'image/tiff'))
  }

  const range = chooseRange(heightmap, await runInSlices(rangeOf(grid)), options.range)
  const channels = format === 'png' && (await runInSlices(hasHoles(grid))) ? 2 : 1
  const { buffer } = await runInSlices(toLevels(grid, range, channels))
  if (format === 'raw') return runInSlices(toBlob([buffer], 'application/octet-stream'))
  const load = new Load('The PNG')
  const levels = bytesSource(new Uint8Array(buffer), load)
  const { bytes } = await generalWorker.run('encodePng', { width, height, channels }, levels, load)
  return runInSlices(toBlob([bytes.buffer], 'image/png'))
}
