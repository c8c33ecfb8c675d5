import type { RegionRequest } from '../../picking/Picker.ts'
import { openOutline, type Outline } from '../overlay/outline.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import type { DragHandlers } from './Drag.ts'

export type Corner = [x: number, y: number]

interface RegionDragOptions {
  shape: 'box' | 'lasso'
  outline: boolean
  /** Gets the corners in canvas pixels as they change, and none when the drag is over. */
  onChange?(polygon: Corner[]): void
  onRegion(region: RegionRequest, event: PointerEvent): void
}

/** CSS pixels by which rounding may tilt an edge that is level or upright. */
const LEVEL = 0.01

/** A box on the page is a rectangle on the canvas too, unless CSS has turned that by other than a right angle. */
function regionOfBox(polygon: Corner[]): RegionRequest {
  const [[x, y], ...others] = polygon
  const isInLine = (corner: Corner): boolean =>
    Math.abs(corner[0] - x) < LEVEL || Math.abs(corner[1] - y) < LEVEL
  if (!isInLine(others[0]) || !isInLine(others[2])) return { polygon }
  const [farX, farY] = others[1]
  // A level or upright stroke still selects what it crosses.
  const [width, height] = [Math.max(Math.abs(farX - x), 1), Math.max(Math.abs(farY - y), 1)]
  return { rect: { x: Math.min(x, farX), y: Math.min(y, farY), width, height } }
}

/** The drag that draws a box or a lasso. */
export function regionDrag(
  down: PointerEvent,
  target: PointerTarget,
  options: RegionDragOptions,
): DragHandlers {
  /** In the page's client coordinates. */
  let corners: Corner[] = [[down.clientX, down.clientY]]
  let outline: Outline | undefined

  function extendTo({ clientX, clientY }: PointerEvent): void {
    if (options.shape === 'box') {
      const [x, y] = corners[0]
      corners = [corners[0], [clientX, y], [clientX, clientY], [x, clientY]]
    } else {
      const [x, y] = corners[corners.length - 1]
      if (x !== clientX || y !== clientY) corners.push([clientX, clientY])
    }
  }

  function onCanvas(): Corner[] {
    return corners.map(([clientX, clientY]) => {
      const { x, y } = target.picker.toCanvas({ clientX, clientY })
      return [x, y]
    })
  }

  function clear(): void {
    outline?.remove()
    options.onChange?.([])
  }

  return {
    onMove(event) {
      extendTo(event)
      if (options.outline) (outline ??= openOutline(target)).draw(corners)
      options.onChange?.(onCanvas())
    },
    onEnd(event) {
      clear()
      extendTo(event)
      const polygon = onCanvas()
      if (options.shape === 'box') options.onRegion(regionOfBox(polygon), event)
      else if (polygon.length > 2) options.onRegion({ polygon }, event)
    },
    onCancel: clear,
  }
}
