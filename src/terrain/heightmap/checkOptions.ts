import { checkNumber, checkObject } from '../check.ts'
import { show } from '../../units/PickError.ts'
import { TerrainError } from '../TerrainError.ts'
import { MAX_SIDE, type HeightmapFormat, type HeightmapOptions } from './Heightmap.ts'

const FORMATS: HeightmapFormat[] = ['png', 'tiff', 'hgt', 'asc', 'raw', 'jpeg', 'webp']
const ENCODINGS = ['gray', 'terrain-rgb', 'terrarium']
const NAMES: (keyof HeightmapOptions)[] = [
  'format',
  'encoding',
  'width',
  'littleEndian',
  'noData',
  'tile',
  'maxSize',
  'signal',
  'onProgress',
]

export function checkOptions(options: HeightmapOptions): void {
  checkObject("loadHeightmap's options", options)
  // A terrain's heightmap option has the source beside the options.
  const { source: _, ...own } = options as HeightmapOptions & { source?: unknown }
  checkObject('loadHeightmap', own, NAMES)
  const check = (name: keyof HeightmapOptions, valid: boolean, range: string): void => {
    if (valid || options[name] === undefined) return
    throw new TerrainError(
      'invalid-option',
      `loadHeightmap: ${name} must be ${range}, not ${show(options[name])}.`,
    )
  }
  const { format = 'png', encoding = '', width = 0, maxSize = 0, signal, tile } = options
  check('format', FORMATS.includes(format), `one of ${FORMATS.map(show).join(', ')}`)
  check(
    'encoding',
    typeof encoding === 'function' || ENCODINGS.includes(encoding),
    `${ENCODINGS.map(show).join(', ')} or a function`,
  )
  check('width', Number.isInteger(width) && width > 0, 'a whole number of 1 or more')
  check('littleEndian', typeof options.littleEndian === 'boolean', 'true or false')
  check('noData', typeof options.noData === 'number', 'a number')
  check(
    'maxSize',
    Number.isInteger(maxSize) && maxSize >= 2 && maxSize <= MAX_SIDE,
    `a whole number from 2 to ${MAX_SIDE}`,
  )
  check('signal', signal === null || typeof signal?.aborted === 'boolean', 'an AbortSignal')
  check('onProgress', typeof options.onProgress === 'function', 'a function')
  if (tile === undefined) return
  checkObject('loadHeightmap: tile', tile)
  const last = 2 ** checkNumber('loadHeightmap: tile.z', tile.z, { min: 0, max: 30, whole: true }) - 1
  for (const axis of ['x', 'y'] as const) {
    checkNumber(`loadHeightmap: tile.${axis}`, tile[axis], { min: 0, max: last, whole: true })
  }
}
