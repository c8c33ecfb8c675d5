// What the CPU can predict of a material's shaders.
import { FloatType, HalfFloatType, Material, ShaderChunk, ShaderLib, type MeshStandardMaterial } from 'three'

const vertexChunks = (): string =>
  ShaderChunk.begin_vertex + ShaderChunk.project_vertex + ShaderChunk.displacementmap_vertex
const STOCK_CHUNKS = /* @__PURE__ */ vertexChunks()
const STOCK_HOOK: unknown = /* @__PURE__ */ Reflect.get(Material.prototype, 'onBeforeCompile')

/** An app may bend all of three's materials at once, as a curved world does. */
export function isBent(): boolean {
  return vertexChunks() !== STOCK_CHUNKS
}

/** Where three keeps each piece of shader text, and what it was when this module ran. */
const listShaders = (): { owner: object; name: string; text: string }[] =>
  [ShaderChunk, ...Object.values(ShaderLib)].flatMap((owner) =>
    Object.entries(owner).flatMap(([name, text]) => (typeof text === 'string' ? { owner, name, text } : [])),
  )
const FIRST_SHADERS = /* @__PURE__ */ listShaders()
/** How often three's shaders discard or set depth: for alpha, clipping planes, dashes and logarithmic depth. */
const STOCK_CUTS = 10
let firstCuts: number | undefined

/** Whether the app has left all of three's shaders alone. Of a patch made before this module ran, only cuts show. */
export function areShadersStock(): boolean {
  firstCuts ??= FIRST_SHADERS.flatMap(({ text }) => text.match(/discard|gl_FragDepth/g) ?? []).length
  return (
    firstCuts <= STOCK_CUTS &&
    FIRST_SHADERS.every(({ owner, name, text }) => Reflect.get(owner, name) === text)
  )
}

/** Whether the material runs one of three's shaders, unchanged. */
export function isStock(material: Material): boolean {
  const { isShaderMaterial, isNodeMaterial } = material as { isShaderMaterial?: true; isNodeMaterial?: true }
  return material.onBeforeCompile === STOCK_HOOK && !isShaderMaterial && !isNodeMaterial
}

/** How far the material may move a vertex, where `promised` bounds what the CPU cannot tell. */
export function reachOf(material: Material, promised: number): number {
  const {
    displacementMap: map,
    displacementScale: scale,
    displacementBias: bias,
  } = material as MeshStandardMaterial
  const custom = isStock(material) ? 0 : promised
  if (!map) return custom
  if (map.type === FloatType || map.type === HalfFloatType) return promised
  return custom + Math.max(Math.abs(bias), Math.abs(bias + scale))
}
