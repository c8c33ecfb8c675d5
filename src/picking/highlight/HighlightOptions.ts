import { Color, type ColorRepresentation, type Object3D } from 'three'
import { check } from '../../units/PickError.ts'
import type { Marked } from '../../units/unit.ts'
import type { Coat, HighlightLook } from '../PickBackend.ts'

export type MarkedUnit = Marked & { faceIndex?: number | null }

/** A hit, a unit, `{ object, index }` and the like, or an Object3D with all beneath it. Null marks nothing. */
export type Highlighted =
  Object3D | (Omit<MarkedUnit, 'object'> & { object: Object3D | null | undefined }) | null | undefined

export interface HighlightOptions {
  /** What to mark: one thing, or any iterable of them. A hit that `groupBy` gave marks its whole owner. */
  of?: Highlighted | Iterable<Highlighted>
  /** Of the tint and the outline. Default amber. */
  color?: ColorRepresentation
  /** Of the tint, from 0 to 1. Default 0.625. */
  opacity?: number
  /** Of a line around the silhouette of all that is marked, in CSS pixels. Default 0, for none. */
  outlineWidth?: number
  /** Whether covered parts show too, fainter. Default true. */
  through?: boolean
  /** `'face'` marks only the flat patch of triangles that each hit lies on. Default `'unit'`. */
  part?: 'unit' | 'face'
}

/** Something to mark. A unit has a `faceIndex` only where just that face is meant. */
export type Mark = Object3D | MarkedUnit

/** How strongly a covered part shows, as a share of how it would in the open. */
const COVERED_SHARE = 0.4

function coatsFor(opacity: number, through: boolean): Coat[] {
  if (opacity === 0) return []
  if (!through) return [{ opacity, showsThrough: false }]
  const faint = COVERED_SHARE * opacity
  // Over the faint coat, the second makes up the whole opacity.
  return [
    { opacity: faint, showsThrough: true },
    { opacity: (opacity - faint) / (1 - faint), showsThrough: false },
  ]
}

export function readLook(options: HighlightOptions): HighlightLook {
  const { color = '#ffb020', opacity = 0.625, outlineWidth = 0, through = true } = options
  const isColor = typeof color === 'string' || Number.isFinite(color) || (color as Color)?.isColor
  check('color', color, isColor, 'a CSS colour, a hex number or a Color')
  const isOpacity = typeof opacity === 'number' && opacity >= 0 && opacity <= 1
  check('opacity', opacity, isOpacity, 'a number from 0 to 1')
  const isWidth = Number.isFinite(outlineWidth) && outlineWidth >= 0
  check('outlineWidth', outlineWidth, isWidth, 'a number of CSS pixels from 0 up')
  check('through', through, typeof through === 'boolean', 'true or false')
  return {
    color: new Color(color),
    tint: coatsFor(opacity, through),
    outline: coatsFor(outlineWidth > 0 ? 1 : 0, through),
    outlineWidth,
  }
}

export function isObject3D(value: unknown): value is Object3D {
  return (value as Object3D | null)?.isObject3D === true
}

/** An iterator, such as `map.values()`, can be read only once, and React may render twice with the same one. */
const spent = /* @__PURE__ */ new WeakMap<object, Highlighted[]>()

function listOf(of: HighlightOptions['of']): Highlighted[] {
  if (typeof of !== 'object' || of === null || isObject3D(of) || !(Symbol.iterator in of)) return [of]
  const list = spent.get(of) ?? [...of]
  if ('next' in of) spent.set(of, list)
  return list
}

/** Leaves out gaps, and what has no object yet, as a ref has none at first. */
export function readMarks({ of, part = 'unit' }: HighlightOptions): Mark[] {
  check('part', part, part === 'unit' || part === 'face', `'unit' or 'face'`)
  const marks = listOf(of).filter((item): item is Mark => {
    if (!item || isObject3D(item)) return !!item
    const isUnit = typeof item === 'object' && 'object' in item && (!item.object || isObject3D(item.object))
    check('of', item, isUnit, 'a hit, a unit, { object }, an Object3D, null, or an iterable of those')
    return !!item.object
  })
  // Copies, since an app may write to the one that it passed.
  return marks.map((mark) => {
    if (isObject3D(mark)) return mark
    const { object, owner, key, instanceId, batchId, index, featureId } = mark
    const faceIndex = part === 'face' ? (mark.faceIndex ?? undefined) : undefined
    return { object, owner, key, instanceId, batchId, index, featureId, faceIndex }
  })
}
