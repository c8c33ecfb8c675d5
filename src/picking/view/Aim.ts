import type { CanvasPoint } from '../Picker.ts'
import { intersect, type PixelRect } from './PixelRect.ts'
import type { View } from './View.ts'

/** The pixels that a pick looks at. */
export interface Aim {
  view: View
  /** The picked pixel. */
  x: number
  y: number
  /** CSS pixels. */
  radius: number
  /** The square around the picked pixel. It is empty where that pixel lies outside the viewport. */
  window: PixelRect
}

export function aimAt(view: View, point: CanvasPoint, radius: number): Aim {
  const { x, y } = view.pixelAt(point)
  const reach = Math.floor(radius * view.density)
  const centre = intersect({ x, y, width: 1, height: 1 }, view.visible)
  const around = { x: x - reach, y: y - reach, width: 2 * reach + 1, height: 2 * reach + 1 }
  const isInView = centre.width > 0 && centre.height > 0
  const window = isInView ? intersect(around, view.visible) : { x, y, width: 0, height: 0 }
  return { view, x, y, radius, window }
}

/** CSS pixels from the picked pixel. */
export function pixelDistanceOf({ view, x, y }: Aim, atX: number, atY: number): number {
  return Math.sqrt((atX - x) ** 2 + (atY - y) ** 2) / view.density
}
