import type { Steps } from '../../../tasks/steps.ts'
import type { HeightmapEncoding, HeightmapOptions } from '../Heightmap.ts'
import type { Load } from '../Load.ts'
import { codeReader, greyReader, type PixelReader } from './colours.ts'
import { eachRow, rangeOf, rescale, scaleDown, turnGrid, type Grid, type Range } from './Grid.ts'
import { RASTER_SHARE, type Facts, type Raster } from './Raster.ts'
import { openUndeclaredHoles } from './undeclaredHoles.ts'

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

/** Reads each pixel, with NaN for those that the file or the `noData` option marks as holes. */
function* readPixels(raster: Raster, reading: Reading, noData: number | undefined, load: Load): Steps<Grid> {
  const { width, height, channels, samples, mask } = raster
  const { read, white = 1 } = reading
  const [declared, given] = [asFloat(reading.declared), asFloat(noData)]
  const alpha = channels % 2 === 0 && !Number.isNaN(noData) ? channels - 1 : 0
  const inPlace = samples instanceof Float32Array && channels === 1
  const data = inPlace ? new Float32Array(samples.buffer as ArrayBuffer) : new Float32Array(width * height)
  yield* eachRow(raster, (first, end) => {
    for (let cell = first, at = first * channels; cell < end; cell++, at += channels) {
      if ((alpha > 0 && samples[at + alpha] === 0) || (mask !== undefined && mask[cell] === 0)) {
        data[cell] = NaN
        continue
      }
      const value = read ? read(at) : samples[at]
      const stored = Math.fround(value)
      const isHeight = stored !== declared && stored !== given && Math.abs(stored) < HUGE
      // Adding 0 turns -0 into 0.
      data[cell] = isHeight ? value / white + 0 : NaN
    }
    load.report(RASTER_SHARE + ((1 - RASTER_SHARE) * first) / data.length)
  })
  return { width, height, data }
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

  let grid = yield* readPixels(raster, reading, noData, load)
  const namesMarker = raster.noData !== undefined || noData !== undefined
  if (!isPicture && !namesMarker && typeof encoding !== 'function') yield* openUndeclaredHoles(grid, scale)
  if (isWebTile) checkCode(grid, encoding, load)
  if (raster.measured && !isPicture) yield* rescale(grid, scale, offset)
  if (turn) grid = yield* turnGrid(grid, turn)
  const storedWidth = grid.width
  grid = yield* scaleDown(grid, maxSize)

  const { min, max } = yield* rangeOf(grid)
  if (min > max) {
    const cure = namesMarker ? '' : ' To keep them as heights, pass noData: NaN.'
    throw load.error('invalid-file', `has no heights: every sample is marked as no data.${cure}`)
  }
  const holdsFractions = raster.unitless === true && min >= FRACTIONS.min && max <= FRACTIONS.max
  return { ...grid, min, max, normalized: isPicture || holdsFractions, isWebTile, storedWidth, facts }
}
