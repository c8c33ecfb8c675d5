export { SplatTerrain, type SplatTerrainProps } from './SplatTerrain.tsx'
