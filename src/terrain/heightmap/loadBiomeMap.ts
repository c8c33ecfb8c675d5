import { Color, LinearSRGBColorSpace } from 'three'
import { show } from '../../units/PickError.ts'
import type { Steps } from '../../tasks/steps.ts'
import { TerrainError } from '../TerrainError.ts'
import { settleBlends, UNKNOWN, type PaintedMap } from './biomeBlends.ts'
import type { Raster } from './decode/Raster.ts'
import type { HeightmapSource } from './Heightmap.ts'
import { formatOfBytes } from './input/detectFormat.ts'
import { nameOf, withFile } from './input/withFile.ts'
import { Load } from './Load.ts'
import { generalWorker } from './worker/workers.ts'

/** A biome map painted as a PNG. */
export interface BiomeImage {
  source: HeightmapSource
  /** The biome id, 0 to 65535, of each CSS colour: `{ '#2e7d32': 1 }`. */
  palette: Readonly<Record<string, number>>
}

/** Biome ids by colour, as 0xRRGGBB. */
function parsePalette(palette: BiomeImage['palette']): Map<number, number> {
  const refuse = (problem: string): TerrainError =>
    new TerrainError('invalid-option', `biomeMap.palette ${problem}.`)
  const ids = new Map<number, number>()
  for (const [style, id] of Object.entries(palette ?? {})) {
    // Naming the working space keeps the channels as they are written.
    const colour = new Color(NaN, NaN, NaN).setStyle(style.trim().toLowerCase(), LinearSRGBColorSpace)
    if (Number.isNaN(colour.r))
      throw refuse(`has the key ${show(style)}, which is no colour such as "#2e7d32"`)
    if (!Number.isInteger(id) || id < 0 || id > 0xffff) {
      throw refuse(`gives ${show(style)} the id ${show(id)}, which must be a whole number from 0 to 65535`)
    }
    const hex = colour.getHex(LinearSRGBColorSpace)
    if ((ids.get(hex) ?? id) !== id) throw refuse(`gives the colour ${show(style)} two ids`)
    ids.set(hex, id)
  }
  if (ids.size === 0) throw refuse('must map colours to ids, as in { "#2e7d32": 1 }')
  return ids
}

function* readPaint(raster: Raster, palette: Map<number, number>): Steps<PaintedMap> {
  const { width, height, channels, samples, mask, white = 255 } = raster
  const colours = new Uint32Array(width * height)
  const data = new Uint16Array(width * height)
  const next = channels < 3 ? 0 : 1
  const toByte = (level: number): number => Math.round((level * 255) / white)
  let last = -1
  let id: number | undefined
  const readRow = (first: number): void => {
    for (let cell = first, at = first * channels; cell < first + width; cell++, at += channels) {
      const colour =
        (toByte(samples[at]) << 16) | (toByte(samples[at + next]) << 8) | toByte(samples[at + 2 * next])
      if (colour !== last) id = palette.get((last = colour))
      const unpainted = mask?.[cell] === 0 || (channels % 2 === 0 && samples[at + channels - 1] === 0)
      colours[cell] = id === undefined && !unpainted ? colour | UNKNOWN : colour
      data[cell] = id ?? 0
    }
  }
  for (let row = 0; row < height; row++) yield readRow(row * width)
  return { width, height, colours, data }
}

/** Reads a PNG's colours as biome ids. Transparent pixels of a colour that the palette lacks are biome 0. */
export async function loadBiomeMap(
  { source, palette }: BiomeImage,
  { signal }: { signal?: AbortSignal } = {},
): Promise<{ width: number; height: number; data: Uint16Array<ArrayBuffer> }> {
  const ids = parsePalette(palette)
  const name = nameOf(source)
  const load = new Load(name ? `The biome map "${name}"` : 'The biome map', signal)
  const raster = await withFile(source, load, {}, async (file) => {
    if ((await formatOfBytes(file, load)) !== 'png') {
      throw load.error('unsupported-format', 'is no PNG. Save it as one, which keeps its colours exact.')
    }
    return generalWorker.run('raster', { format: 'png', names: [] }, file, load)
  })
  const map = await load.run(readPaint(raster, ids))
  await load.run(settleBlends(map, load))
  return { width: map.width, height: map.height, data: map.data }
}
