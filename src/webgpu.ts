'use client'

// Next.js refuses `export *` in a 'use client' module, so values are named one by one.
export type * from './webgpu-core.ts'
export type * from './react/webgpu/index.ts'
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
} from './webgpu-core.ts'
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
} from './react/webgpu/index.ts'
export { SplatTerrain, TiledTerrain } from './react/webgpu/index.ts'
