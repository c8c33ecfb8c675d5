export * from '../shared.ts'
export type { SplatTerrainProps } from '../terrain/TerrainElement.tsx'
export { Highlight, PickableScene, Picking, SplatTerrain, type PickableSceneProps } from './components.tsx'
