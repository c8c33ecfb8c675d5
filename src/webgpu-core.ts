export { createHighlight, createPicker } from './picking/webgpu/index.ts'
export * from './shared.ts'
export { createTerrain, createTiledTerrain } from './terrain/webgpu.ts'
