import { MathUtils } from 'three'
import { show } from '../../units/PickError.ts'
import { checkNumber, checkObject, checkPositive } from '../check.ts'
import type { HeightmapEncoding } from '../heightmap/Heightmap.ts'
import { OPTION_NAMES, type TerrainOptions } from '../options.ts'
import { TerrainError } from '../TerrainError.ts'

/** The square that a `tiles` function is asked for. Its first and last samples lie on its edges. */
export interface TileRequest {
  /** Its corner of least x and z, in local units. */
  x: number
  z: number
  /** Its side: `tileSize`, or that doubled one or more times for the distance. */
  size: number
  /** Along each side, so they are `size / (samples - 1)` apart. */
  samples: number
  /** Aborts when the tile is no longer wanted. */
  signal: AbortSignal
}

/** `samples²` altitudes, row by row from the corner, with x growing along a row; and perhaps as many biome ids. */
export type TileContent = ArrayLike<number> | { heights: ArrayLike<number>; biomes?: ArrayLike<number> }

export type TileFunction = (request: TileRequest) => TileContent | Promise<TileContent>

/** The options of a terrain that describe its one grid, or one call. */
const GRID_NAMES = ['heightmap', 'biomeMap', 'paint', 'size', 'heightScale', 'signal', 'onProgress'] as const

/** A terrain's textures, rules and blending. */
export type TerrainLook = Omit<TerrainOptions, (typeof GRID_NAMES)[number]>

export const lookNames = (): (keyof TerrainLook)[] =>
  OPTION_NAMES.filter((name): name is keyof TerrainLook => !GRID_NAMES.some((other) => other === name))

export interface TiledTerrainOptions extends TerrainLook {
  /** A URL with `{z}`, `{x}` and `{y}`, or `{-y}` for rows from the south; or a function that makes tiles. */
  tiles: string | TileFunction
  /** For a URL: how the colours of a tile stand for metres. Default: none, which suits tiles of real heights. */
  encoding?: HeightmapEncoding
  /** For a URL: the `[longitude, latitude]` at local (0, 0), where a unit is a metre. Default `[0, 0]`. */
  origin?: readonly number[]
  /** For a URL: the coarsest zoom that the server has. Default 0. */
  minZoom?: number
  /** For a URL: the finest zoom that the server has. Default 14, or `minZoom` if that is more. */
  maxZoom?: number
  /** For a URL: a second URL, of picture tiles that are draped under the overlays. Default: none. */
  imagery?: string
  /** For a URL: stands for the global `fetch`, to add headers or to read an archive. Default: none. */
  fetch?: (url: string, init: { signal: AbortSignal }) => Promise<Response>
  /** For a function: the side of the finest tiles, in local units. Default 256. */
  tileSize?: number
  /** For a function: the samples along a tile's side, which is 33, 65, 129, 257 or 513. Default 129. */
  samples?: number
  /** Local units for each unit of the tiles' altitudes. Default 1. */
  heightScale?: number
  /** The most CSS pixels that a cell may span before finer tiles are loaded. Default 4, and 2 with `imagery`. */
  cellPixels?: number
  /** The most bytes that tiles may hold, in JavaScript and on the GPU together. Default 256 MiB. */
  memoryLimit?: number
}

const URL_NAMES = ['encoding', 'origin', 'minZoom', 'maxZoom', 'imagery', 'fetch'] as const
const FUNCTION_NAMES = ['tileSize', 'samples'] as const

/** The options that say which tiles there are, and which are loaded. They hold for a terrain's life. */
export const sourceNames = (): (keyof TiledTerrainOptions)[] => [
  'tiles',
  ...URL_NAMES,
  ...FUNCTION_NAMES,
  'heightScale',
  'cellPixels',
  'memoryLimit',
]

/** Where the square world of web maps ends. */
const LAST_LATITUDE = 85.06

function refuse(message: string): never {
  throw new TerrainError('invalid-option', message)
}

function checkTemplate(name: string, url: unknown): void {
  const hasPlaces = typeof url === 'string' && [/\{z\}/, /\{x\}/, /\{-?y\}/].every((place) => place.test(url))
  if (!hasPlaces) refuse(`${name} must be a URL with {z}, {x} and {y} in it; got ${show(url)}.`)
}

function checkWebOptions({ tiles, imagery, origin, fetch, minZoom = 0, maxZoom }: TiledTerrainOptions): void {
  checkTemplate('tiles, unless it is a function,', tiles)
  if (imagery !== undefined) checkTemplate('imagery', imagery)
  if (fetch !== undefined && typeof fetch !== 'function')
    refuse(`fetch must be a function; got ${show(fetch)}.`)
  checkNumber('minZoom', minZoom, { min: 0, max: 22, whole: true })
  if (maxZoom !== undefined) checkNumber('maxZoom', maxZoom, { min: minZoom, max: 22, whole: true })
  if (origin === undefined) return
  if (origin?.length !== 2) refuse(`origin must be [longitude, latitude]; got ${show(origin)}.`)
  checkNumber("origin's longitude", origin[0], { min: -360, max: 360 })
  checkNumber("origin's latitude", origin[1], { min: -LAST_LATITUDE, max: LAST_LATITUDE })
}

function checkFunctionOptions({ tileSize = 1, samples = 33 }: TiledTerrainOptions): void {
  checkPositive('tileSize', tileSize)
  checkNumber('samples', samples, { min: 33, max: 513, whole: true })
  if (!MathUtils.isPowerOfTwo(samples - 1)) refuse(`samples must be 33, 65, 129, 257 or 513; got ${samples}.`)
}

export function checkTiledOptions(options: TiledTerrainOptions): void {
  checkObject("A tiled terrain's options", options, [...sourceNames(), ...lookNames()])
  const isFunction = typeof options.tiles === 'function'
  if (isFunction) checkFunctionOptions(options)
  else checkWebOptions(options)
  const stray = (isFunction ? URL_NAMES : FUNCTION_NAMES).find((name) => options[name] !== undefined)
  if (stray) refuse(`${stray} is only for tiles from a ${isFunction ? 'URL' : 'function'}. Leave it out.`)
  const { heightScale = 1, cellPixels = 1, memoryLimit } = options
  checkNumber('heightScale', heightScale)
  checkPositive('cellPixels', cellPixels)
  if (memoryLimit !== undefined) checkNumber('memoryLimit, in bytes,', memoryLimit, { min: 2 ** 20 })
}
