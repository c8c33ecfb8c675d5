import { show } from '../../units/PickError.ts'
import { TerrainError } from '../TerrainError.ts'
import { detectFormat } from './detectFormat.ts'
import { openAsc } from './formats/asc.ts'
import { openJpeg, openWebp } from './formats/browserImage.ts'
import { openHgt, openRaw } from './formats/headerless.ts'
import { openPng } from './formats/png.ts'
import { openTiff } from './formats/tiff.ts'
import type { HeightmapFormat, HeightmapOptions, HeightmapSource, LoadedHeightmap } from './Heightmap.ts'
import { InputFile, nameOf } from './InputFile.ts'
import type { Raster } from './Raster.ts'
import { Task } from './Task.ts'
import { toHeightmap } from './toHeightmap.ts'

type Opener = (file: InputFile, task: Task, name: string, options: HeightmapOptions) => Promise<Raster>

const OPENERS: Record<HeightmapFormat, Opener> = {
  png: openPng,
  tiff: openTiff,
  hgt: openHgt,
  asc: openAsc,
  raw: openRaw,
  jpeg: openJpeg,
  webp: openWebp,
}

function checkOptions(options: HeightmapOptions): void {
  const check = (name: keyof HeightmapOptions, valid: boolean, range: string): void => {
    if (valid || options[name] === undefined) return
    throw new TerrainError(
      'invalid-option',
      `loadHeightmap: ${name} must be ${range}, not ${show(options[name])}.`,
    )
  }
  const { format = '', encoding = '', width = 0 } = options
  check('format', Object.hasOwn(OPENERS, format), `one of ${Object.keys(OPENERS).map(show).join(', ')}`)
  check(
    'encoding',
    typeof encoding === 'function' || ['gray', 'terrain-rgb', 'terrarium'].includes(encoding),
    '"gray", "terrain-rgb", "terrarium" or a function',
  )
  check('width', Number.isInteger(width) && width > 0, 'a whole number of 1 or more')
  check('littleEndian', typeof options.littleEndian === 'boolean', 'true or false')
  check('noData', typeof options.noData === 'number', 'a number')
  check('onProgress', typeof options.onProgress === 'function', 'a function')
}

/**
 * Reads a PNG, GeoTIFF, SRTM `.hgt`, ESRI ASCII grid, RAW, JPEG or WebP file, in slices that leave the page
 * responsive. Files that store real heights give them; grey images and RAW give 0 to 1. Rejects with a
 * `TerrainError`.
 */
export async function loadHeightmap(
  source: HeightmapSource,
  options: HeightmapOptions = {},
): Promise<LoadedHeightmap> {
  checkOptions(options)
  const name = nameOf(source) ?? ''
  const task = new Task(
    name ? `The heightmap "${name}"` : 'The heightmap',
    options.signal,
    options.onProgress,
  )
  const file = await InputFile.open(source, task)
  try {
    const format = await detectFormat(file, name, options, task)
    const raster = await OPENERS[format](file, task, name, options)
    task.begin(1)
    const heightmap = await toHeightmap(raster, options, task)
    task.finish()
    return heightmap
  } finally {
    file.close()
  }
}
