'use client'

// Next.js refuses `export *` in a 'use client' module, so values are named one by one.
export type * from './core.ts'
export type * from './react/index.ts'
export type * from './react/terrain/index.ts'
export {
  createHighlight,
  createPicker,
  createTerrain,
  createTiledTerrain,
  explainPick,
  getFace,
  pickRay,
  snap,
  interpolateAttribute,
  encodeHeightmap,
  loadHeightmap,
  loadTerrain,
  markMoved,
  PickError,
  raycastAll,
  raycastAny,
  raycastNearest,
  saveTerrain,
  scatter,
  setPickOptions,
  TerrainError,
  TextureDatabase,
} from './core.ts'
export {
  Highlight,
  Pickable,
  PickableScene,
  Picking,
  PickMenu,
  PickProvider,
  PickTooltip,
  Scatter,
  useDeepPick,
  useHoverPick,
  usePicker,
  useRaycast,
  useRegionPick,
  useSelection,
  useSnap,
  useSurfaceDrag,
  useTerrainBrush,
} from './react/index.ts'
export { SplatTerrain, TiledTerrain } from './react/terrain/index.ts'
