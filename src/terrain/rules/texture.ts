import { Color, type ColorRepresentation, type Texture } from 'three'
import { show } from '../../units/PickError.ts'
import { checkChoice, checkNumber, checkPositive } from '../check.ts'
import { TerrainError } from '../TerrainError.ts'

/** The splat map holds a byte a texel, and 0 stands for no texture. */
export const MAX_TEXTURES = 255

export const MAP_TYPES = ['albedo', 'normal', 'roughness', 'ao', 'height'] as const
export type MapType = (typeof MAP_TYPES)[number]

export type MapImage = HTMLImageElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap | ImageData

/** A URL, an image or a three.js texture, of any size. */
export type MapSource = string | URL | MapImage | Texture

/** What a texture has besides its maps. */
export interface TextureSettings {
  /** The colour, which multiplies the albedo map if there is one. Default white. */
  color?: ColorRepresentation
  /** The width of one tile of the maps, in local units. Default: 8 cells of the terrain. */
  scale?: number
  /**
   * The width of a second, larger tile that takes over with distance, in local units. Default: ever larger tiles
   * take over, each 6 times as wide as the last.
   */
  farScale?: number
  /** How much built-in mottling and bumpiness stands in for missing maps, from 0 to 1. Default 0. */
  grain?: number
  /** Multiplies the slopes of the normal map. Default 1. */
  normalScale?: number
  /** `'directx'` for a normal map whose green channel points down. Default `'opengl'`. */
  normalFormat?: 'opengl' | 'directx'
  /** From 0, matt, to 1, a mirror: the roughness, or its map, is multiplied by 1 minus this. Default 0. */
  gloss?: number
}

/** A kind of ground: settings, and at most one map of each type. A colour alone is enough. */
export interface TextureDefinition extends TextureSettings, Partial<Record<MapType, MapSource>> {}

export interface TextureEntry extends Readonly<TextureSettings> {
  readonly name: string
}

export interface MapEntry {
  readonly texture: string
  readonly type: MapType
  readonly source: Exclude<MapSource, URL>
  readonly group?: string
}

/** Maps of one size and format, such as a set from one library. */
export interface MapGroup {
  readonly name: string
  /** Pixels. */
  readonly width: number
  /** Pixels. */
  readonly height: number
  /** The maps' file or pixel format, in your own words. Default: none. */
  readonly format?: string
}

export const SETTINGS = [
  'color',
  'scale',
  'farScale',
  'grain',
  'normalScale',
  'normalFormat',
  'gloss',
] as const

export function isTexture(source: unknown): source is Texture {
  return (source as Partial<Texture> | null)?.isTexture === true
}

/** In pixels; unknown for a URL, and for an image that has not loaded yet. */
export function mapSize(source: MapEntry['source']): { width: number; height: number } | undefined {
  if (typeof source === 'string') return undefined
  const image = (isTexture(source) ? source.image : source) as Partial<HTMLImageElement> | null
  const width = image?.naturalWidth ?? image?.width
  const height = image?.naturalHeight ?? image?.height
  return width && height ? { width, height } : undefined
}

export function storedSource(name: string, source: MapSource): MapEntry['source'] {
  if (source instanceof URL) return source.href
  const isImage = typeof source === 'object' && source !== null && 'width' in source
  if (isImage || (typeof source === 'string' && source !== '')) return source
  throw new TerrainError(
    'invalid-option',
    `${name} must be a URL, an image or a three.js texture; got ${show(source)}.`,
  )
}

export function storedColor(name: string, color: ColorRepresentation): string | number {
  // three leaves a colour as it was when it cannot read the new one.
  const parsed = new Color().setScalar(NaN)
  const readable = typeof color !== 'number' || Number.isFinite(color)
  if (readable && Number.isFinite(parsed.set(color).r)) {
    return typeof color === 'object' ? `#${parsed.getHexString()}` : color
  }
  throw new TerrainError('invalid-option', `${name} must be a CSS or three.js colour; got ${show(color)}.`)
}

/** A checked copy that nobody can alter. */
export function storedTexture(name: string, settings: TextureSettings): TextureEntry {
  const label = (field: string): string => `The ${field} of texture ${show(name)}`
  const { color, scale, farScale, grain, normalScale, normalFormat, gloss } = settings
  const entry: TextureSettings & { name: string } = { name }
  if (color !== undefined) entry.color = storedColor(label('color'), color)
  if (scale !== undefined) entry.scale = checkPositive(label('scale'), scale)
  if (farScale !== undefined) entry.farScale = checkPositive(label('farScale'), farScale)
  if (grain !== undefined) entry.grain = checkNumber(label('grain'), grain, { min: 0, max: 1 })
  if (gloss !== undefined) entry.gloss = checkNumber(label('gloss'), gloss, { min: 0, max: 1 })
  if (normalScale !== undefined) entry.normalScale = checkNumber(label('normalScale'), normalScale)
  if (normalFormat !== undefined) {
    checkChoice(label('normalFormat'), normalFormat, ['opengl', 'directx'])
    entry.normalFormat = normalFormat
  }
  return Object.freeze(entry)
}
