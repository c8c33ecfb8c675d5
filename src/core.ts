export { createHighlight, createPicker } from './picking/webgl/index.ts'
export * from './shared.ts'
export { createTerrain } from './terrain/index.ts'
