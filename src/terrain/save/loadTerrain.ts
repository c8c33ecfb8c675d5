import type { Steps } from '../../tasks/steps.ts'
import { show } from '../../units/PickError.ts'
import { MAX_SIDE, type HeightmapSource } from '../heightmap/Heightmap.ts'
import { readAll } from '../heightmap/input/ByteSource.ts'
import { nameOf, withFile } from '../heightmap/input/withFile.ts'
import { Load } from '../heightmap/Load.ts'
import { checkBeforeLoading } from '../model.ts'
import type { TerrainOptions } from '../options.ts'
import { reopenedBuiltInRules } from '../rules/fromOptions.ts'
import { TextureDatabase } from '../rules/TextureDatabase.ts'
import { TerrainError } from '../TerrainError.ts'
import {
  FORMAT_NAME,
  FORMAT_VERSION,
  GRIDS,
  HEADER_FILE,
  MAX_HEADER_BYTES,
  savedOptionsOf,
} from './format.ts'
import type { GridName, Header } from './format.ts'
import { listZip, type ZipEntry } from './zip.ts'

/** What `loadTerrain` gives: options for `createTerrain`, or props for `<SplatTerrain>`. */
export type SavedTerrain = Omit<TerrainOptions, 'signal' | 'onProgress'>

const notATerrain = (load: Load, reason: string): TerrainError =>
  load.error('unsupported-format', `was not made by saveTerrain(): ${reason}. Heights go in heightmap.`)

/** Whatever folder it is in: unpacking an archive and packing it again adds one. */
const find = (entries: ZipEntry[], file: string): ZipEntry | undefined =>
  entries.find(({ name }) => name.split(/[/\\]/).at(-1) === file)

function readHeader(entries: ZipEntry[], load: Load): Header {
  const entry = find(entries, HEADER_FILE)
  if (!entry) throw notATerrain(load, `it holds no ${HEADER_FILE}`)
  if (entry.size > MAX_HEADER_BYTES)
    throw load.error('too-large', `has a ${HEADER_FILE} of over ${MAX_HEADER_BYTES} bytes.`)
  const header = JSON.parse(new TextDecoder().decode(entry.read())) as Header
  const { format, version, width, height, grids } = header
  if (format !== FORMAT_NAME) throw notATerrain(load, `its format is ${show(format)}`)
  if (version > FORMAT_VERSION) {
    const problem = `has format version ${version}, and this release opens up to ${FORMAT_VERSION}.`
    throw load.error('unsupported-format', `${problem} A newer release saved it: update pickable-scene.`)
  }
  if (version !== FORMAT_VERSION) throw new Error(`its version is ${show(version)}`)
  if (width > MAX_SIDE || height > MAX_SIDE)
    throw load.error('too-large', `is ${width}×${height}, and the limit is ${MAX_SIDE} a side.`)
  if (![width, height].every((side) => Number.isInteger(side) && side >= 2))
    throw new Error(`its size is ${show(width)}×${show(height)}`)
  if (!grids.includes('heights')) throw new Error('it has no heights')
  return header
}

function* readGrids(
  entries: ZipEntry[],
  header: Header,
): Steps<Partial<Record<GridName, ArrayLike<number>>>> {
  const grids: Partial<Record<GridName, ArrayLike<number>>> = {}
  for (const name of new Set(header.grids)) {
    const { file, Values } = GRIDS[name]
    const entry = find(entries, file)
    const size = header.width * header.height * Values.BYTES_PER_ELEMENT
    if (entry?.size !== size)
      throw new Error(`${file} should have ${size} bytes, and has ${entry?.size ?? 0}`)
    grids[name] = new Values(entry.read().buffer)
    yield
  }
  return grids
}

async function readTerrain(archive: Uint8Array, load: Load): Promise<SavedTerrain> {
  const entries = listZip(archive)
  const header = readHeader(entries, load)
  const { width, height, cellSize, geo, paintTextures = [] } = header
  const { heights = [], buried, biomes, paint } = await load.run(readGrids(entries, header))
  const database = TextureDatabase.fromJSON(header.database)
  if (header.hasBuiltInRules) reopenedBuiltInRules.set(database, database.getBiome(database.getBiomes()[0]))
  const options: SavedTerrain = {
    heightmap: { width, height, data: heights, buried, cellSize, geo },
    ...(biomes && { biomeMap: { width, height, data: biomes } }),
    ...(paint && { paint: { width, height, data: paint, textures: paintTextures } }),
    database,
    ...savedOptionsOf(header.options),
  }
  checkBeforeLoading(options, options)
  return options
}

/** Opens what `saveTerrain` gave, in this or any earlier release. Rejects with a `TerrainError`. */
export async function loadTerrain(
  source: HeightmapSource,
  { signal }: { signal?: AbortSignal } = {},
): Promise<SavedTerrain> {
  const name = nameOf(source)
  const load = new Load(name ? `The terrain file "${name}"` : 'The terrain file', signal)
  return withFile(source, load, {}, async (file) => {
    const signature = new TextDecoder().decode(await file.read(0, 2))
    if (!'PK'.startsWith(signature)) throw notATerrain(load, 'it is no zip archive')
    const archive = await readAll(file, load)
    return load.decode('archive', () => readTerrain(archive, load))
  })
}
