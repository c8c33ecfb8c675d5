import type { Object3D } from 'three'
import { PickError, show } from './PickError.ts'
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
}

const settings = new WeakMap<Object3D, ObjectPickOptions>()

/**
 * Sets how `object` and its descendants are picked. Options left out keep their value, and one given as
 * `undefined` is inherited again.
 */
export function setPickOptions<T>(object: Object3D, options: ObjectPickOptions<T>): void {
  const { boundsPadding } = options
  if (boundsPadding !== undefined && !(typeof boundsPadding === 'number' && boundsPadding >= 0)) {
    throw new PickError(
      'invalid-option',
      `boundsPadding must be a number from 0 up; got ${show(boundsPadding)}.`,
    )
  }
  settings.set(object, { ...settings.get(object), ...options })
}

/** What was set on this very object. For walks from the root down, which carry inherited values along. */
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
