import type { Camera, Object3D, Plane, Vector2 } from 'three'
import type { PickHit } from '../units/hit.ts'
import type { Unit } from '../units/unit.ts'

/** CSS pixels from the canvas's top left corner. */
export interface CanvasPoint {
  x: number
  y: number
}

/** CSS pixels from the canvas's top left corner. */
export interface CanvasRect extends CanvasPoint {
  width: number
  height: number
}

export type PickEngine = 'gpu' | 'cpu'

/** What picking needs of any of three's renderers. */
export interface PickRenderer {
  domElement: HTMLCanvasElement | OffscreenCanvas
  getSize(target: Vector2): Vector2
  getPixelRatio(): number
  sortObjects: boolean
  info?: { frame?: number; render: { frame?: number; calls?: number } }
  clippingPlanes?: readonly Plane[]
  localClippingEnabled?: boolean
  logarithmicDepthBuffer?: boolean
  capabilities?: { reversedDepthBuffer?: boolean; logarithmicDepthBuffer?: boolean }
}

export interface PickerOptions {
  /** The renderer that draws the scene. */
  renderer: PickRenderer
  scene: Object3D
  /** The camera, or a function that gives it at each pick. */
  camera: Camera | (() => Camera)
  /** Where on the canvas the camera draws, in CSS pixels, or a function that gives it. Default: all of it. */
  viewport?: CanvasRect | (() => CanvasRect | undefined)
}

/** The options that picks and regions share. */
export interface QueryOptions {
  /** Objects it refuses are neither hit nor counted. Default: all pass. */
  filter?: (object: Object3D) => boolean
  /** As `filter`, for one instance, point or feature. Default: all pass. */
  filterUnit?(this: void, unit: Unit): boolean
  /** Returns the object's owner; all that share one count as one unit. Nothing leaves the object ungrouped. */
  groupBy?: (object: Object3D) => Object3D | null | undefined
  /** Milliseconds. When they run out, what is already certain comes back as incomplete. Default: no limit. */
  timeLimit?: number
  /** Rejects the pick with a `PickError` of code `'aborted'`. */
  signal?: AbortSignal
  /** `'cpu'` goes by the geometry, and cannot see shaders or alpha. Default `'gpu'`. */
  engine?: PickEngine
}

export interface PickOptions extends QueryOptions {
  /** The most hits wanted, from 1 to 1024. Default 10. */
  depth?: number
  /** Tolerance in CSS pixels, up to 32. Default 0. */
  radius?: number
}

export interface PickRequest extends CanvasPoint, PickOptions {}

export interface RegionOptions extends QueryOptions {
  /** Also the units that would show if nothing covered them. Default false. */
  through?: boolean
  /** Only the units that lie wholly inside, covered parts included. A point counts by its centre. Default false. */
  inside?: boolean
}

/** A region is a `rect` or a `polygon` of `[x, y]` corners, in CSS pixels. */
export type RegionRequest = RegionOptions &
  ({ rect: CanvasRect; polygon?: undefined } | { polygon: readonly (readonly number[])[]; rect?: undefined })

/** Diagnostics, not promises. */
export interface PickStats {
  engine: PickEngine
  passes: number
  readbacks: number
  /** Objects, instances and points that survived culling. */
  candidates: number
  ms: number
}

export interface PickResult<T = unknown> {
  /** Front to back. */
  hits: PickHit<T>[]
  /** False where some may be missing, as when `timeLimit` ran out or the engine could not draw an object. */
  complete: boolean
  stats: PickStats
}

export interface RegionResult<T = unknown> {
  units: Unit<T>[]
  /** False where some may be missing, as when `timeLimit` ran out or the engine could not draw an object. */
  complete: boolean
  stats: PickStats
}

export interface Picker {
  /** Everything under a point. It does not stall on the GPU, unless the app replaces what was hit meanwhile. */
  pick<T = unknown>(request: PickRequest): Promise<PickResult<T>>
  /** The same result as `pick`, now. */
  pickSync<T = unknown>(request: PickRequest): PickResult<T>
  /** Every unit that shows in at least one pixel of a region. */
  pickRegion<T = unknown>(request: RegionRequest): Promise<RegionResult<T>>
  /** Where an event lies on the canvas, under scrolling, borders, CSS transforms and zoom. */
  toCanvas(event: { clientX: number; clientY: number }): CanvasPoint
  /** Compiles shaders and builds indexes ahead of the first pick. Optional. */
  prepare(): Promise<void>
  /** Frees what the picker holds. Picks under way reject with `'disposed'`. */
  dispose(): void
}
