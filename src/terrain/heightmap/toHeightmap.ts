import type { HeightmapOptions, LoadedHeightmap } from './Heightmap.ts'
import type { Raster } from './Raster.ts'
import type { Task } from './Task.ts'

/** The height of the pixel whose channels begin at `at`; NaN for no data. */
type PixelHeight = (samples: ArrayLike<number>, at: number) => number

/** Tools mark no data with the largest float, rounded in many ways. No height comes near. */
const HUGE = 1e30

const RGB_CODES = {
  'terrain-rgb': (r: number, g: number, b: number): number => (r * 65536 + g * 256 + b) / 10 - 10000,
  terrarium: (r: number, g: number, b: number): number => r * 256 + g + b / 256 - 32768,
}

/** Compares as 32-bit floats, since a header gives in decimal what the samples hold in binary. */
const asFloat = (value: number | undefined): number => Math.fround(value ?? NaN)

/** What a file that declares no marker most likely uses. */
const isUsualMarker = (value: number): boolean =>
  value <= -9999 && (value === -9999 || value === -32768 || value === -32767 || value === -99999)

function measuredHeight(raster: Raster, options: HeightmapOptions): PixelHeight {
  const { scale = 1, offset = 0 } = raster
  const [declared, given] = [asFloat(raster.noData), asFloat(options.noData)]
  const undeclared = raster.noData === undefined && options.noData === undefined
  return (samples, at) => {
    const value = samples[at]
    const rounded = Math.fround(value)
    const hole = rounded === declared || rounded === given || (undeclared && isUsualMarker(value))
    return hole ? NaN : value * scale + offset
  }
}

function greyHeight(raster: Raster, options: HeightmapOptions, task: Task): PixelHeight {
  const { white = 1, tint = 0, noData: declared = NaN } = raster
  const { noData: given = NaN, encoding } = options
  const fraction = (level: number): number => (level === declared || level === given ? NaN : level / white)
  if (raster.channels < 3) return (samples, at) => fraction(samples[at])
  return (samples, at) => {
    const r = samples[at]
    const g = samples[at + 1]
    const b = samples[at + 2]
    if (r === g && g === b) return fraction(g)
    if (encoding === 'gray' || Math.max(Math.abs(r - g), Math.abs(b - g)) <= tint) {
      return fraction(0.2126 * r + 0.7152 * g + 0.0722 * b)
    }
    const asMetres = (code: keyof typeof RGB_CODES): string => RGB_CODES[code](r, g, b).toFixed(0)
    throw task.error(
      'invalid-option',
      `is in colour, so it needs an encoding. Its pixel (${r}, ${g}, ${b}) is ${asMetres('terrain-rgb')} m with ` +
        `encoding: 'terrain-rgb' and ${asMetres('terrarium')} m with 'terrarium'. 'gray' takes the brightness.`,
    )
  }
}

function codedHeight(
  { channels, white = 255, noData: declared }: Raster,
  code: (r: number, g: number, b: number) => number,
  options: HeightmapOptions,
): PixelHeight {
  const given = asFloat(options.noData)
  const next = channels < 3 ? 0 : 1
  const levelsPerByte = white / 255
  return (samples, at) => {
    const r = samples[at]
    const g = samples[at + next]
    const b = samples[at + 2 * next]
    // Tile makers leave what has no data transparent black, which would decode to a pit.
    const blank = channels === 4 && samples[at + 3] + r + g + b === 0
    if (blank || (r === declared && g === declared && b === declared)) return NaN
    const height = code(r / levelsPerByte, g / levelsPerByte, b / levelsPerByte)
    return Math.fround(height) === given ? NaN : height
  }
}

function chooseReading(
  raster: Raster,
  options: HeightmapOptions,
  task: Task,
): { heightAt: PixelHeight; normalized: boolean } {
  const { encoding } = options
  if (encoding === undefined || encoding === 'gray') {
    return raster.measured && !(encoding && raster.white)
      ? { heightAt: measuredHeight(raster, options), normalized: false }
      : { heightAt: greyHeight(raster, options, task), normalized: true }
  }
  // An optimizer may store a flat tile as grey, so a grey image can hold an RGB code; a grid of heights cannot.
  if (raster.measured) {
    throw task.error('invalid-option', 'stores heights, not colours. Leave encoding out.')
  }
  const code = typeof encoding === 'function' ? encoding : RGB_CODES[encoding]
  return { heightAt: codedHeight(raster, code, options), normalized: false }
}

/** Reads a raster's pixels as heights. */
export async function toHeightmap(
  raster: Raster,
  options: HeightmapOptions,
  task: Task,
): Promise<LoadedHeightmap> {
  const { width, height, channels, masked = false, cellSize } = raster
  const { heightAt, normalized } = chooseReading(raster, options, task)
  const data = new Float32Array(width * height)
  let min = Infinity
  let max = -Infinity

  await raster.read((samples, first, step) => {
    let low = min
    let high = max
    for (let at = 0, cell = first; at < samples.length; at += channels, cell += step) {
      const value = masked && samples[at + channels - 1] === 0 ? NaN : Math.fround(heightAt(samples, at))
      if (Math.abs(value) < HUGE) {
        data[cell] = value
        if (value < low) low = value
        if (value > high) high = value
      } else data[cell] = NaN
    }
    min = low
    max = high
  })

  if (min > max) throw task.error('invalid-file', 'has no heights: every sample is marked as no data.')
  const fractions = raster.unitless === true && min >= 0 && max <= 1
  return { width, height, data, min, max, normalized: normalized || fractions, ...(cellSize && { cellSize }) }
}
