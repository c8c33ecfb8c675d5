'use client'

// Next.js refuses `export *` in a 'use client' module, so values are named one by one.
export type * from './webgpu-core.ts'
export type * from './react/webgpu/index.ts'
export {
  createHighlight,
  createPicker,
  createTerrain,
  explainPick,
  getFace,
  pickRay,
  snap,
  interpolateAttribute,
  encodeHeightmap,
  loadHeightmap,
  markMoved,
  PickError,
  raycastAll,
  raycastAny,
  raycastNearest,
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
  useDeepPick,
  useHoverPick,
  usePicker,
  useRaycast,
  useRegionPick,
  useSelection,
  useSnap,
  useSurfaceDrag,
} from './react/webgpu/index.ts'
export { SplatTerrain } from './react/webgpu/index.ts'
