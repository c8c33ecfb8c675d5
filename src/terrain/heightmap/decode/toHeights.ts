import type { Steps } from '../../../tasks/steps.ts'
import type { HeightmapEncoding, HeightmapOptions } from '../Heightmap.ts'
import type { Load } from '../Load.ts'
import { codeReader, greyReader, type PixelReader } from './colours.ts'
import { eachRow, rangeOf, rescale, scaleDown, turnGrid, type Grid, type Range } from './Grid.ts'
import { RASTER_SHARE, type Facts, type Raster, type Samples } from './Raster.ts'
import { openUndeclaredHoles, reachesMarkers } from './undeclaredHoles.ts'

/** A file's heights in the file's own unit, north row first. */
export interface Heights extends Grid, Range {
  normalized: boolean
  /** Whether they came from Terrain-RGB or Terrarium colours. */
  isWebTile: boolean
  /** The samples in a row before any scaling down. */
  storedWidth: number
  facts: Facts
}

export type HeightOptions = Pick<HeightmapOptions, 'encoding' | 'noData' | 'maxSize'>

/** Tools mark no data with the largest float, rounded in many ways. No height comes near. */
const HUGE = 1e30
/** Floats of no unit within this range are fractions. Erosion and resampling overshoot 0 and 1. */
const FRACTIONS = { min: -0.5, max: 1.5 }
/** Metres, from the deepest trench on Earth to the highest peak on Mars. */
const ANY_GROUND = { min: -12000, max: 22000 }

/** How the pixels of a raster become numbers. */
interface Reading {
  /** Undefined if the first channel is the number. */
  read?: PixelReader
  /** What the number is divided by. Set only if that gives fractions rather than real heights. */
  white?: number
  /** The number that the file declares to be no data. */
  declared?: number
}

function chooseReading(raster: Raster, encoding: HeightmapEncoding | undefined, load: Load): Reading {
  const { measured, white, channels, noData: declared } = raster
  if (encoding !== undefined && encoding !== 'gray') {
    if (measured) throw load.error('invalid-option', 'stores heights, not colours. Leave encoding out.')
    return { read: codeReader(raster, encoding) }
  }
  if (measured && !(encoding && white)) return { declared }
  return { read: channels < 3 ? undefined : greyReader(raster, encoding, load), white, declared }
}

/** Compares as 32-bit floats, since a header gives in decimal what the samples hold in binary. */
const asFloat = (value: number | undefined): number => Math.fround(value ?? NaN)

/** One number for each pixel, with NaN where a mask or an alpha of 0 hides it. */
function* readPixels(raster: Raster, read: Reading['read'], heedsAlpha: boolean): Steps<Samples> {
  const { width, height, channels, samples, mask } = raster
  if (channels === 1 && !read && !mask) return samples
  const values = new Float32Array(width * height)
  const alpha = channels % 2 === 0 && heedsAlpha ? channels - 1 : 0
  yield* eachRow(raster, (first, end) => {
    for (let cell = first, at = first * channels; cell < end; cell++, at += channels) {
      const isHidden = (alpha > 0 && samples[at + alpha] === 0) || mask?.[cell] === 0
      values[cell] = isHidden ? NaN : read ? read(at) : samples[at]
    }
  })
  return values
}

/** The two values that make holes, what the others are divided by, and their range so far. */
interface Sieve extends Range {
  declared: number
  given: number
  white: number
}

function sift(from: Samples, to: Float32Array, sieve: Sieve): void {
  const { declared, given, white } = sieve
  let { min, max } = sieve
  for (let x = 0; x < to.length; x++) {
    const stored = Math.fround(from[x])
    if (stored > -HUGE && stored < HUGE && stored !== declared && stored !== given) {
      // Adding 0 turns -0 into 0.
      const value = Math.fround(stored / white + 0)
      to[x] = value
      if (value < min) min = value
      if (value > max) max = value
    } else to[x] = NaN
  }
  sieve.min = min
  sieve.max = max
}

/** The stored values as floats, with the holes that the file or the `noData` option names. */
function* readGrid(
  raster: Raster,
  reading: Reading,
  noData: number | undefined,
  load: Load,
): Steps<[Grid, Range]> {
  const { width, height } = raster
  const values = yield* readPixels(raster, reading.read, !Number.isNaN(noData))
  const data =
    values instanceof Float32Array
      ? new Float32Array(values.buffer as ArrayBuffer)
      : new Float32Array(values.length)
  const { white = 1, declared } = reading
  const sieve = { declared: asFloat(declared), given: asFloat(noData), white, min: Infinity, max: -Infinity }
  yield* eachRow(raster, (first, end) => {
    sift(values.subarray(first, end), data.subarray(first, end), sieve)
    load.report(RASTER_SHARE + ((1 - RASTER_SHARE) * first) / data.length)
  })
  return [{ width, height, data }, sieve]
}

/** The middle height of some samples from all over a grid. */
function typicalHeight({ data }: Grid): number {
  const samples = Array.from({ length: 101 }, (_, at) => data[Math.floor((at / 101) * data.length)])
  const heights = samples.filter(Number.isFinite).sort((a, b) => a - b)
  return heights[heights.length >> 1]
}

/** The two codes look alike, and each gives heights that no ground has from the other's colours. */
function checkCode(grid: Grid, encoding: 'terrain-rgb' | 'terrarium', load: Load): void {
  const typical = typicalHeight(grid)
  if (!(typical < ANY_GROUND.min || typical > ANY_GROUND.max)) return
  const other = encoding === 'terrarium' ? 'terrain-rgb' : 'terrarium'
  throw load.error(
    'invalid-option',
    `has heights of about ${typical.toFixed(0)} m with encoding: '${encoding}', which no ground has. Try '${other}'.`,
  )
}

export function* toHeights(raster: Raster, options: HeightOptions, load: Load): Steps<Heights> {
  const { encoding, noData, maxSize } = options
  const { scale = 1, offset = 0, turn, facts = {} } = raster
  const reading = chooseReading(raster, encoding, load)
  const isPicture = reading.white !== undefined
  const isWebTile = encoding === 'terrain-rgb' || encoding === 'terrarium'

  const [stored, range] = yield* readGrid(raster, reading, noData, load)
  const namesMarker = raster.noData !== undefined || noData !== undefined
  const mayHideHoles = !isPicture && !namesMarker && typeof encoding !== 'function' && reachesMarkers(range)
  if (mayHideHoles) yield* openUndeclaredHoles(stored, scale)
  if (isWebTile) checkCode(stored, encoding, load)
  const isScaled = raster.measured && !isPicture && (scale !== 1 || offset !== 0)
  if (isScaled) yield* rescale(stored, scale, offset)
  const northUp = turn ? yield* turnGrid(stored, turn) : stored
  const grid = yield* scaleDown(northUp, maxSize)

  const { min, max } = mayHideHoles || isScaled || grid !== northUp ? yield* rangeOf(grid) : range
  if (min > max) {
    const cure = namesMarker ? '' : ' To keep them as heights, pass noData: NaN.'
    throw load.error('invalid-file', `has no heights: every sample is marked as no data.${cure}`)
  }
  const holdsFractions = raster.unitless === true && min >= FRACTIONS.min && max <= FRACTIONS.max
  return {
    ...grid,
    min,
    max,
    normalized: isPicture || holdsFractions,
    isWebTile,
    storedWidth: northUp.width,
    facts,
  }
}
