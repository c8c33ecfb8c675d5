// What the CPU can predict of a material's vertices.
import { FloatType, HalfFloatType, Material, ShaderChunk, type MeshStandardMaterial } from 'three'

const vertexChunks = (): string =>
  ShaderChunk.begin_vertex + ShaderChunk.project_vertex + ShaderChunk.displacementmap_vertex
const STOCK_CHUNKS = /* @__PURE__ */ vertexChunks()
const STOCK_HOOK: unknown = /* @__PURE__ */ Reflect.get(Material.prototype, 'onBeforeCompile')

/** An app may bend all of three's materials at once, as a curved world does. */
export function isBent(): boolean {
  return vertexChunks() !== STOCK_CHUNKS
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
