// Where a geometry lies under the pointer, with all that could take it away left aside.
import { DoubleSide } from 'three'
import { isClipped } from '../../scene/clipping.ts'
import { isShapeOnGpuOnly } from '../../scene/isShapeOnGpuOnly.ts'
import { overlay } from '../../scene/overlay.ts'
import type { Draw } from '../candidates/Draw.ts'
import { FragmentSource, type TakeFragment } from '../cpu/FragmentSource.ts'
import type { PickRenderer } from '../Picker.ts'
import { drawnClippers } from '../samples/cutAway.ts'
import type { Piece } from '../samples/Piece.ts'
import { pixelDistanceOf, type Aim } from '../view/Aim.ts'
import type { View } from '../view/View.ts'

/** One pixel of one primitive. */
export interface Crossing extends Piece {
  depth: number
  isInRange: boolean
  isClipped: boolean
  /** Whether it is on the side that the material does not draw. */
  isBack: boolean
}

/** The view with no far plane, and with its near plane at the eye. */
function endless(view: View): View {
  const projection = view.projection.clone()
  const m = projection.elements
  for (const column of [0, 4, 8, 12]) m[column + 2] = m[column + 3] / 2
  if (view.isPerspective) m[14] = -1e-9 * view.depthRange[0]
  return overlay(view, { projection, frustum: { containsPoint: () => true } })
}

/** Those on the side that is drawn or, if there are none, those on the other. */
export function findCrossings(draws: Draw[], aim: Aim, renderer: PickRenderer): Crossing[] {
  const { view } = aim
  const source = new FragmentSource(renderer, endless(view), aim.window, undefined)
  const crossings: Crossing[] = []
  for (const isBack of [false, true]) {
    for (const draw of draws) {
      if (draw.kind.shape !== 'raycast' && isShapeOnGpuOnly(draw.object)) continue
      const clippers = drawnClippers(draw, renderer, view.camera)
      const sided = isBack ? { ...draw, material: overlay(draw.material, { side: DoubleSide }) } : draw
      const take: TakeFragment = ({ x, y, depth, ordinal, vertex }) => {
        if (pixelDistanceOf(aim, x, y) > aim.radius) return
        const point = view.viewPoint(x, y, depth).applyMatrix4(view.toWorld)
        const { z } = view.project(point.clone())
        const isInRange = z >= view.leastClipZ && z <= 1
        crossings.push({
          draw,
          ordinal,
          vertex,
          depth,
          isInRange,
          isClipped: isClipped(point, clippers),
          isBack,
        })
      }
      source.forEach(sided, take, [])
    }
    if (crossings.length > 0) break
  }
  return crossings
}
