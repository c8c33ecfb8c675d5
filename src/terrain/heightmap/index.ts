export { TerrainError, type TerrainErrorCode } from '../TerrainError.ts'
export type { Georeference } from '../geo/Georeference.ts'
export { encodeHeightmap, type EncodeOptions } from './encode/encodeHeightmap.ts'
export type {
  Heightmap,
  HeightmapEncoding,
  HeightmapFormat,
  HeightmapOptions,
  HeightmapSource,
  LoadedHeightmap,
} from './Heightmap.ts'
export { loadHeightmap } from './loadHeightmap.ts'
