// Makes a node builder turn a material into its pick shaders. The material is the app's own and is not touched, so
// its subclass, its private fields and its nodes all work as they do for the picture. This file holds every use of
// the builder's private parts.
import type { BufferGeometry, Material } from 'three'
import { diffuseColor, instanceIndex, max, outputStruct, screenCoordinate, vec4 } from 'three/tsl'
import { EventNode, NodeUpdateType, type Node, type NodeBuilder, type WebGPURenderer } from 'three/webgpu'
import type { Attribute } from '../../../spatial/Vertices.ts'
import type { Variant } from '../variantOf.ts'
import { discardDistantQuads, ownScreenCoordinate, pickFragment } from './fragment.ts'
import type { PickUniforms } from './PickUniforms.ts'
import { ownInstanceIndex, pickVertex } from './vertex.ts'

type ShaderStage = 'vertex' | 'fragment'

/** The statements of one shader stage, and its result. */
interface Stack {
  nodes: Node[]
  outputNode: Node
}

export interface Builder extends NodeBuilder {
  renderer: WebGPURenderer
  material: Material
  geometry: BufferGeometry
  shaderStage: ShaderStage
  context: { overrideNodes?: Map<Node, (builder: Builder) => Node>; pickPass?: boolean }
  updateBeforeNodes: Node[]
  addStack(): Stack
  removeStack(): Stack
  addFlow(stage: ShaderStage, stack: Stack): Stack
  buildUpdateNodes(): void
  isOpaque(): boolean
  isFlipY(): boolean
  getOutputType(): string
  getFragCoord(): string
  getInstanceIndex(): string
  getDrawIndex(): string | null
  getTypeFromAttribute(attribute: Attribute): string
}

/** The colour that the picture gets, where a material writes to several textures. */
function firstOutputOf(result: Node): Node<'vec4'> {
  const { outputNodes, members } = result as { outputNodes?: Record<string, Node>; members?: Node[] }
  const first = outputNodes ? Object.values(outputNodes)[0] : members?.[0]
  return vec4((first ?? result) as Node<'vec4'>)
}

/** A pick has no lights. A lit material counts as lit by white, and one that only shows shadows as clear. */
function colorWithoutLights(result: Node, material: Material): Node<'vec4'> {
  const color = firstOutputOf(result).toVar()
  if ('isShadowMaterial' in material) return vec4(color.rgb, 0)
  const { fragmentNode, outputNode } = material as { fragmentNode?: Node; outputNode?: Node }
  if (!('emissive' in material) || fragmentNode || outputNode) return color
  const lit = material.premultipliedAlpha ? diffuseColor.rgb.mul(color.a) : diffuseColor.rgb
  return vec4(max(color.rgb, lit), color.a)
}

/**
 * Of the nodes that do work before a draw, a pick runs the app's callbacks, and lets viewport textures find the
 * picture's copy. The others draw or compute, which would move a simulation on or draw a mirror again.
 */
function runsBeforePick(node: Node): boolean {
  if ('isOutputTextureNode' in node) return true
  return node instanceof EventNode && node.updateBeforeType !== NodeUpdateType.FRAME
}

export function patchBuilder(nodeBuilder: NodeBuilder, variant: Variant, uniforms: PickUniforms): void {
  const builder = nodeBuilder as Builder
  const addFlow = builder.addFlow.bind(builder)
  const buildUpdateNodes = builder.buildUpdateNodes.bind(builder)

  const overrides = new Map<Node, (builder: Builder) => Node>()
  // A highlight is drawn at the picture's own pixels.
  const isInCell = variant.purpose !== 'highlight'
  if (isInCell) overrides.set(screenCoordinate, () => ownScreenCoordinate(uniforms, builder))
  if (variant.items === 'instances') overrides.set(instanceIndex, () => ownInstanceIndex(uniforms, builder))
  // By `pickPass`, a part's material knows that it may skip its shading.
  Object.assign(builder.context, { overrideNodes: overrides, pickPass: true })

  builder.isOpaque = () => variant.opaque
  builder.getOutputType = () => 'vec4'
  builder.addFlow = (stage, own) => {
    const stack = builder.addStack()
    if (stage === 'fragment' && isInCell) discardDistantQuads(uniforms)
    stack.nodes.push(...own.nodes)
    if (stage === 'vertex')
      stack.outputNode = pickVertex(own.outputNode as Node<'vec4'>, variant, uniforms, builder)
    else {
      const color = colorWithoutLights(own.outputNode, builder.material)
      stack.outputNode = outputStruct(...pickFragment(color, variant, uniforms, builder))
    }
    return addFlow(stage, builder.removeStack())
  }
  builder.buildUpdateNodes = () => {
    buildUpdateNodes()
    builder.updateBeforeNodes = builder.updateBeforeNodes.filter(runsBeforePick)
  }
}
