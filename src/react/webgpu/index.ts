export * from '../shared.ts'
export type { SplatTerrainProps } from '../terrain/TerrainElement.tsx'
export type { TiledTerrainProps } from '../terrain/TiledTerrainElement.tsx'
export {
  Highlight,
  PickableScene,
  Picking,
  SplatTerrain,
  TiledTerrain,
  type PickableSceneProps,
} from './components.tsx'
