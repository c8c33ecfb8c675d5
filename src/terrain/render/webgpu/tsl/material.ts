// The nodes that turn three's standard material into the ground's. Its own colour and maps multiply the ground's.
import type { MeshStandardMaterial } from 'three'
import {
  context,
  Fn,
  highpModelViewMatrix,
  materialAO,
  materialColor,
  materialEmissive,
  materialNormal,
  materialRoughness,
} from 'three/tsl'
import { normalize, normalLocal, normalViewGeometry, overrideNode, positionLocal, property } from 'three/tsl'
import { Discard, output, transformNormalToView, vec2, vec3, vec4 } from 'three/tsl'
import type { Node, NodeBuilder } from 'three/webgpu'
import type { TerrainShaderTSL } from '../../../shader.ts'
import type { ShaderFeatures } from '../../TerrainBackend.ts'
import { isShadowMaterial } from '../threeInternals.ts'
import { isGroundAt, normalAt, positionOf } from './grid.ts'
import { followDrawnTerrain, inputs, type Bool, type Vec3, type Vec4 } from './inputs.ts'
import { skirtDrop, vertexTexel } from './patch.ts'
import { surfaceAt } from './surface.ts'

/** What the mask, which runs first, leaves for the material's other nodes. */
const ground = {
  albedo: property('vec3'),
  normal: property('vec3'),
  emissive: property('vec3'),
  finish: property('vec2'),
}

/** Shadows, picks and highlights read no colour and no normal. */
const isShaded = ({ material, context }: NodeBuilder): boolean =>
  !isShadowMaterial(material) && !(context as { pickPass?: boolean }).pickPass

const groundUv = positionLocal.xz.div(inputs.terrainCell.mul(inputs.terrainLast)).mul(vec2(1, -1)).add(0.5)

/** How any material that draws the ground reads its vertices. */
export const groundContext = context({
  // By default three multiplies the view by the model in 32 bits, and ground far from the origin would tremble.
  modelViewMatrix: highpModelViewMatrix,
  // The patch has no `uv`, so maps get one across the whole ground. The quad of a node's own pass keeps its own.
  getAttribute: (name: string, builder: NodeBuilder) =>
    name === 'uv' && !builder.geometry?.hasAttribute(name) ? groundUv : null,
})

const positionNode = Fn((builder) => {
  followDrawnTerrain()
  const texel = vertexTexel()
  if (isShaded(builder)) normalLocal.assign(normalAt(texel))
  return positionOf(texel).sub(vec3(0, skirtDrop(texel), 0))
})()

const colorNode = Fn((builder) => {
  const own = vec4(materialColor as Node as Vec4)
  return isShaded(builder) ? own.mul(vec4(ground.albedo, 1)) : own
})()

/** A `normalMap` or a `bumpMap` tilts the pixel's normal, and not that of the vertices, which follows the level of detail. */
const normalNode = Fn(({ material }) => {
  if ((material as MeshStandardMaterial).flatShading) return materialNormal as Node as Vec3
  const inView = normalize(transformNormalToView(ground.normal))
  return overrideNode(normalViewGeometry, inView, materialNormal) as Node as Vec3
})()

/** They are the same for every terrain. */
export const groundNodes = {
  contextNode: groundContext,
  positionNode,
  colorNode,
  normalNode,
  roughnessNode: materialRoughness.mul(ground.finish.x),
  aoNode: materialAO.mul(ground.finish.y),
  emissiveNode: materialEmissive.add(ground.emissive),
}

function createMask(features: ShaderFeatures, shader: TerrainShaderTSL | undefined): Node {
  return Fn((builder) => {
    // A user's shader may discard, so shadows and picks run it too.
    if (!shader && !isShaded(builder)) return isGroundAt(positionLocal)
    const { albedo, normal, emissive, finish } = surfaceAt(positionLocal, features, shader)
    ground.albedo.assign(albedo)
    ground.normal.assign(normal)
    ground.emissive.assign(emissive)
    ground.finish.assign(finish)
    return isGroundAt(positionLocal)
  })()
}

/** By the user's shader, or by `groundNodes` for none, and then by features. three shares what it builds by node. */
const masks = new WeakMap<object, Map<string, Node>>()

/**
 * Works out the surface, and says whether there is ground. In that order, since on WebGL a discard leaves the
 * derivatives of the pixels beside it undefined.
 */
export function maskNodeFor(features: ShaderFeatures, shader: TerrainShaderTSL | undefined): Node {
  const byFeatures = masks.get(shader ?? groundNodes) ?? new Map<string, Node>()
  masks.set(shader ?? groundNodes, byFeatures)
  const key = JSON.stringify(features)
  const mask = byFeatures.get(key) ?? createMask(features, shader)
  byFeatures.set(key, mask)
  return mask
}

const holesMask = Fn(() => isGroundAt(positionLocal))()

/** By the mask, and then by the output that it cuts. */
const cutOutputs = new WeakMap<Node, WeakMap<Node, Node>>()

/** The `outputNode` of another's material, with the ground's holes. Not every material reads a `maskNode`. */
export function cutOutput(own: Node = output, mask: Node = holesMask): Node {
  const byOutput = cutOutputs.get(mask) ?? new WeakMap<Node, Node>()
  cutOutputs.set(mask, byOutput)
  const cut =
    byOutput.get(own) ??
    Fn(() => {
      const color = vec4(own as Vec4).toVar()
      Discard((mask as Bool).not())
      return color
    })()
  byOutput.set(own, cut)
  return cut
}
