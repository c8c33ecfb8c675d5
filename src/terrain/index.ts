import type { TerrainOptions } from './options.ts'
import type { Terrain } from './Terrain.ts'
import { createTerrainOn } from './TerrainObject.ts'
import { webglBackend } from './webgl.ts'

export * from './shared.ts'

/** Loads what the options name, and resolves to a terrain that is ready to add to a scene. It needs no renderer. */
export function createTerrain(options: TerrainOptions): Promise<Terrain> {
  return createTerrainOn(webglBackend, options)
}
