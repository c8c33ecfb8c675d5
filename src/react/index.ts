export * from './shared.ts'
export { Highlight, PickableScene, Picking } from './webgl.tsx'
