// The seam between what a terrain draws, which this folder decides, and how one kind of renderer draws it.
import type { Camera, Mesh, MeshStandardMaterial, RenderTarget, RenderTargetOptions, Texture } from 'three'
import type { GridSize, TerrainRectangle } from '../ground/rectangle.ts'
import type { TerrainOptions } from '../options.ts'
import type { TerrainShader } from '../shader.ts'
import type { TerrainError } from '../TerrainError.ts'
import type { Uniforms } from './uniforms.ts'

/** An entry point hands one to `createTerrainOn` and to `<TerrainElement>`. */
export interface TerrainBackend {
  /** What it takes as the `shader` option. */
  readonly language: 'glsl' | 'tsl'
  /** Gives a terrain's mesh its materials, and hooks them up to `host`. It takes no GPU resource yet. */
  createShading(mesh: Mesh, uniforms: Uniforms, host: ShadingHost): TerrainShading
  createTarget(side: number, options: RenderTargetOptions): RenderTarget
  createArrayTarget(options: RenderTargetOptions): RenderTarget
}

/** What a back end calls before it draws a terrain. */
export interface ShadingHost {
  /** Before the picture, or anything else that reads normals or colours. It may run passes. */
  preparePicture(device: TerrainDevice, camera: Camera): void
  /** `isShaded` says that the shadow reads normals or colours, as when a user's shader discards by them. */
  prepareShadow(device: TerrainDevice, camera: Camera, isShaded?: boolean): void
  /** Before a pick or a highlight, whose patches are chosen already. It only uploads. */
  preparePick(device: TerrainDevice): void
  /** Throwing in mid-frame would corrupt the renderer's state, so failures go here. */
  failed(error: TerrainError): void
  /** Asks for another frame, from outside one. */
  changed(): void
}

/** All that changes a terrain's shader text. Rules, paint and holes never do, so they never cause a compile. */
export interface ShaderFeatures {
  /** Whether every texture is a colour alone, so that no map and no grain is read. */
  plain: boolean
  /** Whether biomes blend across their borders. */
  borders: boolean
  debug: NonNullable<TerrainOptions['debug']> | undefined
  /** How many overlays are images, whether or not they reach the terrain. */
  images: number
  /** Whether any overlay is GeoJSON. */
  shapes: boolean
  contours: boolean
}

/** One terrain's materials and passes. */
export interface TerrainShading {
  readonly material: MeshStandardMaterial
  setFeatures(features: ShaderFeatures): void
  /** The shader is in the back end's language. `textureIds` are for the weights that it reads. */
  setShader(shader: TerrainShader | undefined, textureIds: ReadonlyMap<string, number>): void
  /** Undefined for a renderer of another back end's. */
  deviceFor(renderer: object): TerrainDevice | undefined
  /** They may be drawn with again afterwards. */
  dispose(): void
}

/**
 * A shader that computes each texel of a target from the terrain's uniforms.
 *
 * - `detail`: the relief, the splat map and, with borders, their textures, for one tile of the grid.
 * - `overview`: the far colour and the far relief, for one tile of an overview.
 * - `layer`: one layer of a texture array, from a texture's maps.
 * - `grain`: the built-in first layer.
 */
export type PassName = 'detail' | 'overview' | 'layer' | 'grain'

/** An area of a texture, or of one layer of a texture array. */
export interface TextureArea extends TerrainRectangle {
  layer: number
}

/** One terrain's way to one GPU context. */
export interface TerrainDevice {
  /** Stands for the context, for every terrain alike. A context that is lost and restored is another one. */
  readonly context: object
  readonly isLost: boolean
  readonly maxTextureSize: number
  readonly anisotropy: number
  /** The renderer's pixels for each CSS pixel. */
  readonly pixelRatio: number
  /** Of the draw that is under way, in pixels. */
  viewportSize(): GridSize
  /** Fills an area with the values, row by row. */
  write(texture: Texture, area: TextureArea, values: Float32Array | Uint32Array): void
  /** Runs a pass over the first `size` texels of a target. */
  draw(pass: PassName, target: RenderTarget, size: GridSize, layer?: number): void
  /** Fills an area from the texture of a target, whose texel at `from` goes to the area's first corner. */
  copy(source: Texture, from: { column: number; row: number }, texture: Texture, area: TextureArea): void
  /** Redoes the mipmaps over an area. Each side is exactly half that of the level before, or stays at 1. */
  reduce(texture: Texture, area: TerrainRectangle): void
  /** For work outside the renderer's own frames, when another library may have used its context. */
  betweenFrames(work: () => void): void
  /** Leaves the renderer as it was before the first `draw`. It costs nothing if there was none. */
  finish(): void
}
