import type { Object3D } from 'three'
import type { Unit } from './unit.ts'

/** How an object and its descendants are picked. For each option, the nearest setting wins. */
export interface ObjectPickOptions<T = unknown> {
  /** What hits carry as `data`: a value, or a function of the unit. Default: none. */
  data?: T | ((unit: Unit<undefined>) => T)
  /** Never hit, and hides nothing from a pick. Default false. */
  disabled?: boolean
  /** Hit even when invisible. Default false. */
  hitArea?: boolean
  /**
   * A promise that custom shaders move no vertex further than this, in the geometry's own units, which lets
   * the picker cull the object. Default: no promise, so an object with a custom shader is always drawn.
   */
  boundsPadding?: number
  /**
   * A promise that descendants keep their vertices and their place relative to this object, or that `markMoved`
   * is called when they do not. Queries then look only at the few that they come near. The object itself may
   * move. `false` exempts a branch of a rigid model. Default: no promise.
   */
  rigid?: boolean
  /**
   * The instanced attribute that holds each instance's `instanceId`, for renderers that sort or cull their own
   * instances. Default: an instance's id is its place in the draw.
   */
  instanceIdAttribute?: string
  /** The attribute that holds `featureId`. Default: `featureId`, `_feature_id_0` or `_batchid`. */
  featureIdAttribute?: string
}

const settings = new WeakMap<Object3D, ObjectPickOptions>()

/** Lays `options` over those that the object has. It checks nothing: users call `setPickOptions`. */
export function storePickOptions<T>(object: Object3D, options: ObjectPickOptions<T>): void {
  const before: Record<string, unknown> = { ...settings.get(object) }
  const changes = Object.entries(options).some(([name, value]) => !Object.is(value, before[name]))
  if (changes) settings.set(object, { ...before, ...options })
}

/** What was set on this very object. It is a new object after each change, and only then. */
export function ownPickOptions(object: Object3D): ObjectPickOptions | undefined {
  return settings.get(object)
}

/** The nearest setting of one option, on the object or above it. */
export function pickOption<Name extends keyof ObjectPickOptions>(
  object: Object3D | null,
  name: Name,
): ObjectPickOptions[Name] {
  for (let node = object; node; node = node.parent) {
    const value = settings.get(node)?.[name]
    if (value !== undefined) return value
  }
  return undefined
}
