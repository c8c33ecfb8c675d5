import { checkOptions } from './checkOptions.ts'
import { rescale } from './decode/Grid.ts'
import { toHeights, type Heights } from './decode/toHeights.ts'
import type { HeightmapFormat, HeightmapOptions, HeightmapSource, LoadedHeightmap } from './Heightmap.ts'
import type { ByteSource } from './input/ByteSource.ts'
import { detectFormat } from './input/detectFormat.ts'
import { nameOf, withFile } from './input/withFile.ts'
import { Load } from './Load.ts'
import { placeHeights } from './placement/placeHeights.ts'
import { unitOfHeights } from './placement/unitOfHeights.ts'
import type { DecodingJobs } from './worker/decodingJobs.ts'
import type { JobRunner } from './worker/JobRunner.ts'
import { generalWorker, tiffWorker } from './worker/workers.ts'

/** The share of the progress that goes to a download, and where decoding ends. */
const [DOWNLOAD_SHARE, DECODED] = [0.5, 0.99]

async function decode(
  file: ByteSource,
  names: string[],
  format: HeightmapFormat,
  { encoding, width, littleEndian, noData, maxSize }: HeightmapOptions,
  load: Load,
): Promise<Heights> {
  const worker: Pick<JobRunner<DecodingJobs>, 'run'> = format === 'tiff' ? tiffWorker : generalWorker
  const request = { format, names, width, littleEndian, noData, maxSize }
  if (typeof encoding !== 'function') return worker.run('heights', { ...request, encoding }, file, load)
  // A function cannot be posted to a worker.
  const raster = await worker.run('raster', request, file, load)
  return load.run(toHeights(raster, { encoding, noData, maxSize }, load))
}

function readHeights(
  source: HeightmapSource,
  options: HeightmapOptions,
  load: Load,
): Promise<{ heights: Heights; format: HeightmapFormat }> {
  let downloaded = 0
  const onProgress = (fraction: number): void => load.report((downloaded = fraction * DOWNLOAD_SHARE))
  const decoding = new Load(load.subject, load.signal, (fraction) =>
    load.report(downloaded + (DECODED - downloaded) * fraction),
  )
  return withFile(
    source,
    load,
    { inRanges: options.maxSize !== undefined, onProgress },
    async (file, names) => {
      const format = await detectFormat(file, names, options, load)
      return { heights: await decode(file, names, format, options, decoding), format }
    },
  )
}

/**
 * Reads a PNG, GeoTIFF, SRTM `.hgt`, ESRI ASCII grid, RAW, JPEG or WebP file, in a worker where there is one.
 * Files that store real heights give them in metres; grey images and RAW give 0 to 1. Rejects with a
 * `TerrainError`.
 */
export async function loadHeightmap(
  source: HeightmapSource,
  options: HeightmapOptions = {},
): Promise<LoadedHeightmap> {
  checkOptions(options)
  const name = nameOf(source)
  const load = new Load(
    name ? `The heightmap "${name}"` : 'The heightmap',
    options.signal,
    options.onProgress,
  )
  load.report(0)

  const { heights, format } = await readHeights(source, options, load)
  const { cellSize, geo, linearUnit, doubt: sizeDoubt } = await placeHeights(heights, format, options.tile)
  const { metres, doubt: unitDoubt } = await unitOfHeights(heights, linearUnit)
  await load.run(rescale(heights, metres))

  const { width, height, data, normalized } = heights
  const [min, max] = [heights.min, heights.max].map((value) => Math.fround(value * metres))
  const heightmap: LoadedHeightmap = { width, height, data, min, max, normalized }
  if (cellSize) heightmap.cellSize = cellSize
  if (geo) heightmap.geo = geo
  if (sizeDoubt) heightmap.needs = { size: `${load.subject} ${sizeDoubt}` }
  if (unitDoubt) heightmap.needs = { ...heightmap.needs, heightScale: `${load.subject} ${unitDoubt}` }
  load.report(1)
  return heightmap
}
