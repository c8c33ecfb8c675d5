// The `overlays` and `contours` options. All else in this folder is loaded only for a terrain that has overlays.
import type { ColorRepresentation } from 'three'
import { show } from '../../units/PickError.ts'
import { checkNumber, checkObject, checkPositive } from '../check.ts'
import { storedColor, storedSource, type MapSource } from '../rules/texture.ts'
import { TerrainError } from '../TerrainError.ts'

/** A picture that is laid on the ground, north up. */
export interface ImageOverlay {
  /** A URL, an image, or a three.js texture, which stays live. */
  image: MapSource
  /**
   * Its outer edges as `[west, south, east, north]`: in degrees, or in the heightmap's own coordinates. In local x
   * and z if the heightmap has no georeference. Default: the edges of the terrain.
   */
  bounds?: readonly number[]
  /** From 0 to 1. Default 1. */
  opacity?: number
}

/** The picture of one tile of a tiled terrain. Its outer pixels are carried on over the rest of that tile. */
export interface TileImagery extends ImageOverlay {
  /** Its west, north, east and south edges, in the tile's local x and z. */
  edges: readonly [number, number, number, number]
}

/** Points, lines and polygons that are drawn on the ground. */
export interface GeoJSONOverlay {
  /** GeoJSON or its URL. Positions are local `[x, z]` if the heightmap has no georeference. An object is read once. */
  geojson: { readonly type: string } | { readonly type: string; [member: string]: unknown } | string | URL
  /** Default `'#e8442e'`. */
  color?: ColorRepresentation
  /** Of lines and outlines, in CSS pixels up to 64. A point is three times as wide. Default 3. */
  width?: number
  /** From 0 to 1. Default 1. */
  opacity?: number
  /** Multiplies the opacity inside polygons, from 0 to 1. Default 1. */
  fillOpacity?: number
  /** Anything. Hits give it back with each feature. Default: none. */
  data?: unknown
}

export type Overlay = ImageOverlay | GeoJSONOverlay

/** Lines of equal altitude. */
export interface Contours {
  /** The rise from line to line, in local units. */
  interval: number
  /** Default `'#4a3520'`. */
  color?: ColorRepresentation
  /** Every so many lines, one is bolder; 0 for none. Default 5. */
  majorEvery?: number
}

/** Each takes a texture unit, of which a device may have only 16. */
export const MAX_IMAGES = 4
const MAX_OVERLAYS = 32

/** The width of a point, in widths of a line. */
export const POINT_WIDTHS = 3

/** A node of indexShapes.ts holds all within this share of its side, so it serves pixels that look no farther. */
export const NODE_MARGIN = 0.25

/** Seen edge on, a pixel covers a long strip of ground. Lines are looked for along this many of its widths. */
export const MAX_STRETCH = 16

/** In the search for the nearest line, a step on the ground counts for at least this share of its length face on. */
export const LEAST_FORESHORTENING = 0.15

/** Texels in a row of the table that Drape.ts lays out. */
export const DRAPE_WIDTH = 2048

export const isImageOverlay = (overlay: Overlay): overlay is ImageOverlay => 'image' in overlay

function checkBounds(name: string, bounds: readonly number[]): void {
  const isFour = Array.isArray(bounds) && bounds.length === 4 && bounds.every(Number.isFinite)
  if (isFour && bounds[0] !== bounds[2] && bounds[1] !== bounds[3]) return
  const problem = `${name} must be [west, south, east, north] around some area; got ${show(bounds)}.`
  throw new TerrainError('invalid-option', problem)
}

function checkOverlay(overlay: Overlay, index: number): void {
  const name = `overlays[${index}]`
  checkObject(name, overlay)
  checkNumber(`${name}.opacity`, overlay.opacity ?? 1, { min: 0, max: 1 })
  if (isImageOverlay(overlay)) {
    checkObject(name, overlay, ['image', 'bounds', 'opacity'])
    storedSource(`${name}.image`, overlay.image)
    if (overlay.bounds) checkBounds(`${name}.bounds`, overlay.bounds)
    return
  }
  checkObject(name, overlay, ['geojson', 'color', 'width', 'opacity', 'fillOpacity', 'data'])
  if (typeof overlay.geojson !== 'string')
    checkObject(`${name}.geojson, unless it is a URL,`, overlay.geojson)
  storedColor(`${name}.color`, overlay.color ?? 0)
  checkNumber(`${name}.width`, overlay.width ?? 0, { min: 0, max: 64 })
  checkNumber(`${name}.fillOpacity`, overlay.fillOpacity ?? 1, { min: 0, max: 1 })
}

export function checkOverlays(overlays: readonly Overlay[]): void {
  if (!Array.isArray(overlays))
    throw new TerrainError('invalid-option', `overlays must be an array; got ${show(overlays)}.`)
  overlays.forEach(checkOverlay)
  if (overlays.length <= MAX_OVERLAYS && overlays.filter(isImageOverlay).length <= MAX_IMAGES) return
  const limit = `A terrain takes up to ${MAX_OVERLAYS} overlays, and up to ${MAX_IMAGES} of them may be images.`
  throw new TerrainError('too-large', `${limit} Join images on a canvas, and features in one collection.`)
}

export function checkContours(contours: Contours): void {
  checkObject('contours', contours, ['interval', 'color', 'majorEvery'])
  checkPositive('contours.interval', contours.interval)
  storedColor('contours.color', contours.color ?? 0)
  checkNumber('contours.majorEvery', contours.majorEvery ?? 0, { min: 0, whole: true })
}
