// What the entry points for WebGPURenderer export of terrain, beside shared.ts.
import type { TerrainOptions } from './options.ts'
import type { Terrain } from './Terrain.ts'
import { TerrainError } from './TerrainError.ts'
import type { TiledTerrainOptions } from './tiles/options.ts'
import type { TiledTerrain } from './tiles/TiledTerrain.ts'

export function noTerrainOnWebGPU(): TerrainError {
  const message =
    "Terrain is not drawn on WebGPURenderer. Use WebGLRenderer, and import it from 'pickable-scene' or 'pickable-scene/core'."
  return new TerrainError('invalid-option', message)
}

/** Rejects: terrain needs WebGLRenderer. */
export function createTerrain(_options: TerrainOptions): Promise<Terrain> {
  return Promise.reject(noTerrainOnWebGPU())
}

/** Throws: terrain needs WebGLRenderer. */
export function createTiledTerrain(_options: TiledTerrainOptions): TiledTerrain {
  throw noTerrainOnWebGPU()
}
