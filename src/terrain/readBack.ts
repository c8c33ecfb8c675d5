// A terrain as it stands, edits and all, in the form that `createTerrain` takes.
import { cropGeoreference } from './geo/Georeference.ts'
import { readHeights } from './ground/Ground.ts'
import type { BiomeMap, PaintMap } from './ground/idGrids.ts'
import { wholeOf, type TerrainRectangle } from './ground/rectangle.ts'
import type { Heightmap } from './heightmap/Heightmap.ts'
import type { TerrainOptions } from './options.ts'
import type { TerrainState } from './TerrainState.ts'

/** A copy of an area's altitudes, with its cell size and its place on Earth where those say anything. */
export function heightmapOf(
  { ground, model }: TerrainState,
  area: TerrainRectangle,
): Heightmap & { data: Float32Array<ArrayBuffer> } {
  const { field } = ground.grids
  const { cellX, cellZ } = field
  return {
    width: area.width,
    height: area.height,
    data: readHeights(field, area),
    ...((cellX !== 1 || cellZ !== 1) && { cellSize: [cellX, cellZ] }),
    ...(model.geo && { geo: cropGeoreference(model.geo, field, area) }),
  }
}

/** Options whose grids are typed arrays of their own. */
interface CopiedOptions extends TerrainOptions {
  heightmap: Heightmap & { data: Float32Array; buried?: Float32Array }
  biomeMap?: BiomeMap & { data: Uint16Array }
  paint?: PaintMap & { data: Uint8Array }
}

/** Options that make the same terrain, bit for bit. The grids are copies; the database is the terrain's own. */
export function optionsOf(state: TerrainState): CopiedOptions {
  const { field, biomes, paint } = state.ground.grids
  const { database, options, palette } = state.model
  const { width, height } = field
  // `paint` may name only textures that the database has, and paint of a lost texture does not show anyway.
  const textures = paint?.textures.filter((name) => palette.ids.has(name)) ?? []
  const numbers = [0, ...(paint?.textures.map((name) => textures.indexOf(name) + 1) ?? [])]
  return {
    heightmap: { ...heightmapOf(state, wholeOf(field)), buried: field.buried?.slice() },
    biomeMap: biomes ? { width, height, data: biomes.data.slice() } : undefined,
    paint: paint ? { width, height, data: paint.data.map((number) => numbers[number]), textures } : undefined,
    database,
    blendRadius: options.blendRadius,
    biomeBlend: options.biomeBlend,
    heightBlend: options.heightBlend,
    noise: options.noise,
    contours: options.contours,
    debug: options.debug,
  }
}
