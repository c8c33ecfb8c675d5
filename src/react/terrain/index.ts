export { SplatTerrain } from './SplatTerrain.tsx'
export type { SplatTerrainProps } from './TerrainElement.tsx'
