export { SplatTerrain } from './SplatTerrain.tsx'
export type { SplatTerrainProps } from './TerrainElement.tsx'
export { TiledTerrain } from './TiledTerrain.tsx'
export type { TiledTerrainProps } from './TiledTerrainElement.tsx'
