// What the entry points for WebGPURenderer export of terrain, beside shared.ts.
import type { TerrainOptions } from './options.ts'
import { webgpuBackend } from './render/webgpu/backend.ts'
import type { Terrain } from './Terrain.ts'
import { createTerrainOn } from './TerrainObject.ts'
import type { TiledTerrainOptions } from './tiles/options.ts'
import type { TiledTerrain } from './tiles/TiledTerrain.ts'
import { createTiledTerrainOn } from './tiles/TiledTerrainObject.ts'

export { webgpuBackend }

/** Loads what the options name, and resolves to a terrain that is ready to add to a scene. It needs no renderer. */
export function createTerrain(options: TerrainOptions): Promise<Terrain> {
  return createTerrainOn(webgpuBackend, options)
}

/** Ground that is loaded in tiles, from a URL or a function, as the frames that draw it call for them. */
export function createTiledTerrain(options: TiledTerrainOptions): TiledTerrain {
  return createTiledTerrainOn(webgpuBackend, options)
}
