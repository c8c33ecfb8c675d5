// The nodes of ../../uniforms.ts. All terrains read the same nodes, so three builds each shader once, however many
// tiles there are. `showInputs` points them at one terrain, just before it is drawn.
import {
  Color,
  DataArrayTexture,
  DataTexture,
  FloatType,
  LinearFilter,
  LinearMipmapLinearFilter,
  Matrix4,
} from 'three'
import { RGBAIntegerFormat, UnsignedIntType, Vector2, Vector3, Vector4, type Texture } from 'three'
import { buffer, element, int, ivec2, OnObjectUpdate, uniform } from 'three/tsl'
import { TextureNode, type Node, type NodeBuilder } from 'three/webgpu'
import { MAX_PATCHES } from '../../../ground/lod.ts'
import type { Uniforms } from '../../uniforms.ts'
import { drawnTerrain } from '../drawnTerrains.ts'

export type Bool = Node<'bool'>
export type Float = Node<'float'>
export type Vec2 = Node<'vec2'>
export type Vec3 = Node<'vec3'>
export type Vec4 = Node<'vec4'>

/** Has four channels, whichever texture it holds while a shader is built. */
class ImageNode extends TextureNode {
  override generateNodeType(): string {
    return this.value.type === UnsignedIntType ? 'uvec4' : 'vec4'
  }
}

/** Counts rows as they lie in memory, as passes do. On WebGL, three would turn a render target over. */
class GridNode extends ImageNode {
  setupUV(_builder: NodeBuilder, uv: Node): Node {
    return uv
  }
}

/** Tell a shader what kind of texture it will be given, and stand in where a terrain has none. */
const placeholders = new Map<object, Texture>()

interface Kind {
  holds?: 'bytes' | 'floats' | 'words'
  isArray?: boolean
  isFiltered?: boolean
}

function textureInput(
  { holds = 'bytes', isArray, isFiltered }: Kind,
  Class = GridNode as typeof ImageNode,
): TextureNode {
  const data = { bytes: new Uint8Array(8), floats: new Float32Array(8), words: new Uint32Array(8) }[holds]
  const texture: Texture = isArray ? new DataArrayTexture(data, 1, 1, 2) : new DataTexture(data, 1, 2)
  if (holds === 'floats') texture.type = FloatType
  if (holds === 'words') Object.assign(texture, { type: UnsignedIntType, format: RGBAIntegerFormat })
  if (isFiltered) Object.assign(texture, { magFilter: LinearFilter, minFilter: LinearMipmapLinearFilter })
  texture.needsUpdate = true
  const node = new Class(texture)
  node.mergeable = false
  placeholders.set(node, texture)
  return node
}

/** A user's image, which three turns as it would on any material. */
const imageInput = (): TextureNode => textureInput({ isFiltered: true }, ImageNode)

/** Columns and rows are floats, which hold them exactly, and a flag is 0 or 1. */
export const inputs = {
  terrainLast: uniform(new Vector2()),
  terrainCell: uniform(new Vector2()),
  terrainPerTwoCells: uniform(new Vector2()),
  terrainHasHoles: uniform(0),
  terrainPatches: buffer(new Int32Array(MAX_PATCHES), 'ivec4', MAX_PATCHES / 4),

  terrainApron: uniform(0),
  terrainSkirts: uniform(new Vector4()),
  terrainOrigin: uniform(new Vector2()),
  terrainTextureOrigin: uniform(new Vector2()),
  terrainFirstTexel: uniform(new Vector2(), 'ivec2'),
  terrainTexelStep: uniform(1, 'int'),

  terrainPages: uniform(new Vector2()),
  terrainPageCells: uniform(new Vector2()),
  terrainHeights: textureInput({ holds: 'floats', isArray: true }),
  terrainRelief: textureInput({ isArray: true, isFiltered: true }),
  terrainSplat: textureInput({ isArray: true }),
  terrainBorders: textureInput({ isArray: true }),
  terrainBaked: uniform(new Vector4()),

  terrainFar: textureInput({ isFiltered: true }),
  terrainFarRelief: textureInput({ isFiltered: true }),
  terrainFarStride: uniform(1),

  terrainTileOrigin: uniform(new Vector2()),
  terrainOverviewSize: uniform(new Vector2()),
  terrainIsPreview: uniform(0),
  terrainTileCover: textureInput({ holds: 'words' }),
  terrainTileBorders: textureInput({ holds: 'words' }),
  terrainTileRelief: textureInput({}),
  terrainTileSplat: textureInput({}),

  terrainRules: textureInput({ holds: 'floats' }),
  terrainBiomeCount: uniform(0),
  terrainNoiseSeed: uniform(0, 'uint'),
  terrainNoiseFrequency: uniform(0, 'int'),
  terrainJitter: uniform(new Vector2()),
  terrainZero: uniform(0, 'uint'),

  terrainLooks: textureInput({ holds: 'floats' }),
  terrainAlbedos: textureInput({ isArray: true, isFiltered: true }),
  terrainSurfaces: textureInput({ isArray: true, isFiltered: true }),
  terrainIsAnisotropic: uniform(0),
  terrainBlendRadius: uniform(0),
  terrainHeightBlend: uniform(0),
  terrainFinestCell: uniform(1),
  terrainEye: uniform(new Vector3()),
  terrainPixelWidth: uniform(new Vector2()),

  terrainOverlays: textureInput({ holds: 'floats' }),
  terrainOverlayCount: uniform(0),
  terrainImage0: imageInput(),
  terrainImage1: imageInput(),
  terrainImage2: imageInput(),
  terrainImage3: imageInput(),
  terrainContours: uniform(new Vector2()),
  terrainContourColor: uniform(new Color()),
  terrainPixelRatio: uniform(1),
  terrainToScreen: uniform(new Matrix4()),

  layerFirst: imageInput(),
  layerSecond: imageInput(),
  layerThird: imageInput(),
  layerTurns: uniform(new Vector3()),
  layerSize: uniform(0),
  layerIsAlbedo: uniform(0),
  layerIsDirectX: uniform(0),
} satisfies Record<keyof Uniforms, Node>

/** The texture whose mipmaps are being redone, the level to read, and the first texel of the level to write. */
export const reduction = { source: textureInput({}), level: uniform(0), origin: uniform(new Vector2()) }

const NAMES = Object.keys(inputs) as (keyof Uniforms)[]

export function showInputs(uniforms: Uniforms): void {
  for (const name of NAMES) {
    const node = inputs[name] as { value: unknown }
    const { value } = uniforms[name]
    node.value = typeof value === 'boolean' ? Number(value) : (value ?? placeholders.get(node))
  }
}

function showPlaceholders(): void {
  for (const [node, value] of placeholders) Object.assign(node, { value })
}

/** How many terrains have been drawn and not yet disposed. */
let users = 0

/** Returns what lets go of the terrain's textures. The last terrain to call that frees the placeholders too. */
export function holdInputs(): () => void {
  users++
  return () => {
    showPlaceholders()
    if (--users === 0) for (const texture of placeholders.values()) texture.dispose()
  }
}

/** Comes first in every shader. It is built with the placeholders, so that it suits any terrain. */
export function followDrawnTerrain(): void {
  showPlaceholders()
  OnObjectUpdate(({ object, renderer }) => drawnTerrain(object)?.beforeDraw(renderer))
}

/** three's types allow arrays alone, but it takes buffers, matrices and vectors too. */
export const itemOf = element as unknown as <Type>(list: Node, index: Node<'int'>) => Node<Type>

export const texelAt = (texture: TextureNode, at: Vec2): Vec4 => texture.load(ivec2(at)).toVar()

export const layerTexelAt = (texture: TextureNode, at: Vec3): Vec4 =>
  texture.load(ivec2(at.xy)).depth(int(at.z)).toVar()

/** From a table that holds a list of texels, `width` in each row. `width` is a power of two. */
export function recordAt(table: TextureNode, width: number, index: Node<'int'>): Vec4 {
  const at = index.toVar()
  return table.load(ivec2(at.bitAnd(int(width - 1)), at.shiftRight(int(Math.log2(width))))).toVar()
}
