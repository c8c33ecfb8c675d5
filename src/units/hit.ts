import type { Camera, Intersection, Vector3 } from 'three'
import type { Unit } from './unit.ts'

/** A GeoJSON feature of one of a terrain's overlays. A bare geometry counts as a feature with no properties. */
export interface OverlayFeature {
  type: 'Feature'
  id?: string | number
  properties: Record<string, unknown> | null
  geometry: { type: string; coordinates?: unknown }
  /** Its overlay's place in `overlays`. */
  overlay: number
  /** That overlay's `data`. */
  data: unknown
}

/** The ground at one place on a terrain, in the terrain's local units. */
export interface TerrainSample {
  /** Local units, after `heightScale`. */
  altitude: number
  /** Degrees from level. */
  slope: number
  normal: Vector3
  biome: number
  /** Each nearby biome's share, by id. They add up to 1. */
  biomeWeights: Record<number, number>
  /** The texture that is painted, or that the rules choose, at the nearest texel. */
  texture: string | null
  /** Whether that texel is painted. */
  painted?: boolean
  /** The rule that chose the texture, if any; `index` follows the order in which the rules were given. */
  rule: { kind: 'altitude' | 'gradient'; index: number } | null
  /** Each texture's blended share, by name. */
  weights: Record<string, number>
  /** `[longitude, latitude]` on WGS 84; null if the heightmap has no georeference. */
  lonLat?: [longitude: number, latitude: number] | null
  /** The GeoJSON features that are drawn there, the topmost first. */
  overlayFeatures?: OverlayFeature[]
}

/** Where a ray crosses a unit. The fields of `Intersection` have three's meanings. */
export interface RayHit<T = unknown> extends Intersection, Unit<T> {
  /** The surface's unit normal in world space, on the side that was hit. Points and lines have none. */
  worldNormal?: Vector3
  /** The ground there, when the unit is a terrain. */
  terrain?: TerrainSample
}

/** A unit under the cursor, at its nearest surface. */
export interface PickHit<T = unknown> extends RayHit<T> {
  /** CSS pixels from the picked pixel to the nearest one that the unit covers; 0 for a direct hit. */
  pixelDistance: number
  /** The camera that the pick looked through. */
  camera: Camera
}
