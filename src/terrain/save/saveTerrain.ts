import { runInSlices } from '../../tasks/steps.ts'
import { optionsOf } from '../readBack.ts'
import type { Terrain } from '../Terrain.ts'
import { TerrainObject } from '../TerrainObject.ts'
import { FORMAT_NAME, FORMAT_VERSION, GRIDS, HEADER_FILE, savedOptionsOf } from './format.ts'
import type { GridName, Header } from './format.ts'
import { writeZip } from './zip.ts'

/**
 * The terrain as it is at the call: heights, holes, biomes, paint, textures, rules and options. Maps are saved as
 * their URLs, so one that has none is refused. `loadTerrain` opens the file in this and every later release.
 */
export async function saveTerrain(terrain: Terrain): Promise<Blob> {
  const state = TerrainObject.stateOf(terrain)
  const options = optionsOf(state)
  const { width, height, cellSize, geo, data, buried } = options.heightmap
  const values = { heights: data, buried, biomes: options.biomeMap?.data, paint: options.paint?.data }
  const header: Header = {
    format: FORMAT_NAME,
    version: FORMAT_VERSION,
    width,
    height,
    cellSize,
    geo,
    grids: (Object.keys(GRIDS) as GridName[]).filter((name) => values[name]),
    paintTextures: options.paint?.textures,
    database: terrain.database.toJSON(),
    hasBuiltInRules: state.builtInRules && true,
    options: savedOptionsOf(options),
  }
  const files = new Map<string, Uint8Array>([[HEADER_FILE, new TextEncoder().encode(JSON.stringify(header))]])
  for (const name of header.grids) files.set(GRIDS[name].file, new Uint8Array(values[name]!.buffer))
  return runInSlices(writeZip(files))
}
