export { createHighlight, createPicker } from './picking/webgpu/index.ts'
export * from './shared.ts'
export { createTerrain } from './terrain/webgpu.ts'
