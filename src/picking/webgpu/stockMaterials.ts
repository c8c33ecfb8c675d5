// Which materials provably draw as three's own do. WebGPURenderer draws a classic material as a node material of the
// matching class, with all its fields: it heeds nodes that were added to one, and never its `onBeforeCompile`.
import type { Material } from 'three'
import { NodeMaterial, PointsNodeMaterial, SpriteNodeMaterial, type WebGPURenderer } from 'three/webgpu'
import { isPoints, isSprite, type Drawn } from '../../scene/drawn.ts'

const VERTEX_NODES = ['positionNode', 'vertexNode', 'geometryNode', 'contextNode', 'scaleNode']
const VERTEX_METHODS = [
  'build',
  'setup',
  'setupVertex',
  'setupPosition',
  'setupPositionView',
  'setupModelViewProjection',
]
/** What `renderer.highPrecision` puts in the renderer's context. Anything else there may replace any node. */
const HARMLESS_CONTEXT = ['modelViewMatrix', 'modelNormalViewMatrix']

const field = (owner: object, name: string): unknown => Reflect.get(owner, name)

/** The prototype of three's node material for a classic `type`, such as 'MeshBasicMaterial'. */
function prototypeFor(renderer: WebGPURenderer, type: string): object | undefined {
  return renderer.library.getMaterialNodeClass(type)?.prototype as object | undefined
}

function hasPlainContext({ contextNode }: WebGPURenderer): boolean {
  const { value, node } = contextNode
  return !node && Object.keys(value as object).every((key) => HARMLESS_CONTEXT.includes(key))
}

/** The class that puts an object's vertices where culling expects them. A points material swells any other object. */
function plainClassFor(object: Drawn | undefined): typeof NodeMaterial {
  if (object && isPoints(object)) return PointsNodeMaterial
  return object && isSprite(object) ? SpriteNodeMaterial : NodeMaterial
}

export function keepsVertices(renderer: WebGPURenderer, material: Material, object?: Drawn): boolean {
  const built = 'isNodeMaterial' in material ? material : prototypeFor(renderer, material.type)
  if (!built || VERTEX_NODES.some((name) => field(material, name)) || !hasPlainContext(renderer)) return false
  const { prototype } = plainClassFor(object)
  return VERTEX_METHODS.every((name) => field(built, name) === field(prototype, name))
}

export function keepsFragments(renderer: WebGPURenderer, material: Material): boolean {
  const stock = prototypeFor(renderer, material.type.replace('NodeMaterial', 'Material'))
  const isSubclass = 'isNodeMaterial' in material && Object.getPrototypeOf(material) !== stock
  const isCustom = ([name, value]: [string, unknown]): boolean =>
    name.startsWith('setup') || !!(value as { isNode?: boolean } | null)?.isNode
  return !!stock && !isSubclass && !Object.entries(material).some(isCustom) && hasPlainContext(renderer)
}

/** Whether the pixels that it covers may depend on `fwidth` and the like. */
export function mayTakeDerivatives(renderer: WebGPURenderer, material: Material): boolean {
  return material.alphaHash || material.alphaToCoverage || !keepsFragments(renderer, material)
}
