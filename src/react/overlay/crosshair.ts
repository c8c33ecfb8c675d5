import type { ClientPoint } from '../scope/PointerTarget.ts'
import { showOverlay } from './showOverlay.ts'

export interface Crosshair {
  moveTo(point: ClientPoint): void
  remove(): void
}

/** A white ring and dot with dark rims, which show on any picture. */
const STYLE =
  'position:fixed;inset:auto;box-sizing:border-box;width:20px;height:20px;margin:-10px 0 0 -10px;padding:0;' +
  'border:2px solid #fff;border-radius:50%;box-shadow:0 0 0 1px #000,inset 0 0 0 1px #000;overflow:visible;' +
  'background:radial-gradient(#fff 1px,#000 1.5px,#0000 2.5px);pointer-events:none;forced-color-adjust:none'

/** The mark of the keyboard's cursor over `scene`. */
export function openCrosshair(scene: Element): Crosshair {
  const ring = scene.ownerDocument.createElement('div')
  ring.className = 'pick-cursor'
  ring.ariaHidden = 'true'
  ring.style.cssText = STYLE
  showOverlay(ring, scene)
  return {
    moveTo: ({ clientX, clientY }) =>
      Object.assign(ring.style, { left: `${clientX}px`, top: `${clientY}px` }),
    remove: () => ring.remove(),
  }
}
