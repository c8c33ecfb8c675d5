export { createHighlight, createPicker } from './picking/webgl/index.ts'
export * from './shared.ts'
export { createTerrain, createTiledTerrain } from './terrain/index.ts'
