import type { HeightmapEncoding } from '../Heightmap.ts'
import type { Load } from '../Load.ts'
import type { Raster } from './Raster.ts'

/** The value of the pixel whose channels begin at `at`; NaN for no data. */
export type PixelReader = (at: number) => number

const RGB_CODES = {
  'terrain-rgb': (r: number, g: number, b: number): number => (r * 65536 + g * 256 + b) / 10 - 10000,
  terrarium: (r: number, g: number, b: number): number => r * 256 + g + b / 256 - 32768,
}

/** Reads the level of a grey that is stored as RGB, and refuses a colour unless `encoding` is `'gray'`. */
export function greyReader(
  { samples, tint = 0 }: Raster,
  encoding: 'gray' | undefined,
  load: Load,
): PixelReader {
  return (at) => {
    const r = samples[at]
    const g = samples[at + 1]
    const b = samples[at + 2]
    if (r === g && g === b) return g
    if (encoding === 'gray' || Math.max(Math.abs(r - g), Math.abs(b - g)) <= tint) {
      return 0.2126 * r + 0.7152 * g + 0.0722 * b
    }
    const asMetres = (code: keyof typeof RGB_CODES): string => RGB_CODES[code](r, g, b).toFixed(0)
    throw load.error(
      'invalid-option',
      `is in colour, so it needs an encoding. Its pixel (${r}, ${g}, ${b}) is ${asMetres('terrain-rgb')} m with ` +
        `encoding: 'terrain-rgb' and ${asMetres('terrarium')} m with 'terrarium'. 'gray' takes the brightness.`,
    )
  }
}

/** Reads the height that a colour stands for. An optimizer may store a flat tile as grey. */
export function codeReader(raster: Raster, encoding: Exclude<HeightmapEncoding, 'gray'>): PixelReader {
  const { samples, channels, white = 255, noData: declared } = raster
  const code = typeof encoding === 'function' ? encoding : RGB_CODES[encoding]
  const next = channels < 3 ? 0 : 1
  const levelsPerByte = white / 255
  return (at) => {
    const r = samples[at]
    const g = samples[at + next]
    const b = samples[at + 2 * next]
    if (r === declared && g === declared && b === declared) return NaN
    return code(r / levelsPerByte, g / levelsPerByte, b / levelsPerByte)
  }
}
