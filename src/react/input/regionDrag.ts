import type { RegionRequest } from '../../picking/Picker.ts'
import { openOutline, type Outline } from '../overlay/outline.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import type { Press } from './gestures.ts'

export type Corner = [x: number, y: number]

export interface RegionDragOptions {
  shape: 'box' | 'lasso'
  outline: boolean
  /** Gets the corners in canvas pixels as they change, and none when the drag is over. */
  onChange(polygon: Corner[]): void
  onRegion(region: RegionRequest, event: PointerEvent): void
  onEnd(): void
}

export interface RegionDrag {
  handle(event: PointerEvent): void
  cancel(): void
}

/** What the browser would make of the drag: selecting text, or scrolling. */
const BROWSER_DRAGS = ['selectstart', 'touchmove']

/** Holds the layer's default controls still, and returns the function that lets them go. */
function holdControls({ layer }: PointerTarget): () => void {
  const controls = layer?.getState().controls as { enabled?: boolean } | null | undefined
  if (!controls?.enabled) return () => {}
  controls.enabled = false
  return () => (controls.enabled = true)
}

/** Follows one press. It becomes a region once it is a drag; until then it may still be a click. */
export function startRegionDrag(
  press: Press,
  surface: PointerTarget,
  options: RegionDragOptions,
): RegionDrag {
  const { down } = press
  const { picker, document, layer } = surface
  const release = holdControls(surface)
  const path: Corner[] = [[down.clientX, down.clientY]]
  let outline: Outline | undefined

  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return
    // Or it would also close a dialog that the canvas is in.
    prevent(event)
    end()
  }

  function prevent(event: Event): void {
    if (event.cancelable) event.preventDefault()
  }

  document?.addEventListener('keydown', onKey, true)
  for (const type of BROWSER_DRAGS) document?.addEventListener(type, prevent, { passive: false })

  function end(): void {
    document?.removeEventListener('keydown', onKey, true)
    for (const type of BROWSER_DRAGS) document?.removeEventListener(type, prevent)
    outline?.remove()
    release()
    options.onChange([])
    options.onEnd()
  }

  function corners({ clientX, clientY }: PointerEvent): Corner[] {
    const [x, y] = options.shape === 'box' ? path[0] : path[path.length - 1]
    if (options.shape === 'box') return [path[0], [clientX, y], [clientX, clientY], [x, clientY]]
    if (x !== clientX || y !== clientY) path.push([clientX, clientY])
    return path
  }

  function regionOf(polygon: Corner[]): RegionRequest {
    const [[x, y], , opposite] = polygon
    if (options.shape === 'lasso') return { polygon }
    const [width, height] = [Math.abs(opposite[0] - x), Math.abs(opposite[1] - y)]
    // A level or upright stroke still selects what it crosses.
    return {
      rect: {
        x: Math.min(x, opposite[0]),
        y: Math.min(y, opposite[1]),
        width: Math.max(width, 1),
        height: Math.max(height, 1),
      },
    }
  }

  function handle(event: PointerEvent): void {
    const { type, pointerId } = event
    // A second finger makes it a pinch, and a mesh that captured the pointer is being dragged itself.
    const taken = layer?.getState().internal.capturedMap.has(down.pointerId)
    if (type === 'pointerdown' || type === 'pointercancel' || taken || (press.spent && !press.dragged))
      return end()
    if (pointerId !== down.pointerId || (type !== 'pointermove' && type !== 'pointerup')) return

    const onPage = corners(event)
    if (!press.dragged) return type === 'pointerup' ? end() : undefined
    press.spent = true
    const polygon = onPage.map(([clientX, clientY]): Corner => {
      const { x, y } = picker.toCanvas({ clientX, clientY })
      return [x, y]
    })
    if (type === 'pointerup') {
      end()
      if (polygon.length > 2) options.onRegion(regionOf(polygon), event)
      return
    }
    if (options.outline) (outline ??= openOutline(surface)).draw(onPage)
    options.onChange(polygon)
  }

  return { handle, cancel: end }
}
