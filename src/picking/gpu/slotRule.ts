import { isLine } from '../../scene/drawn.ts'
import { readId } from '../../scene/IdColumn.ts'
import { Memo } from '../../spatial/memo.ts'
import { versionOf } from '../../spatial/Vertices.ts'
import type { Draw } from '../candidates/Draw.ts'

/** What decides a draw's slot: its id and feature, its id alone, or that it uses the stencil buffer. */
export const SLOT_BY = { unit: 0, id: 1, stencil: 2 }

const verdicts = /* @__PURE__ */ new Memo<boolean>()

/** Whether some primitive has corners in different features. */
export function mixesFeatures(draw: Draw): boolean {
  const { object, geometry, faces } = draw
  const features = draw.features?.attribute
  if (!features) return false
  const { index } = geometry
  if (!features.array || (index && !index.array)) return true
  const at = (element: number): number => readId(features, index ? index.getX(element) : element)
  if (faces)
    return faces.some((face) => at(face * 3) !== at(face * 3 + 1) || at(face * 3) !== at(face * 3 + 2))
  const count = (index ?? features).count
  const corners = !isLine(object) ? 3 : 'isLineSegments' in object ? 2 : count
  return verdicts.get(geometry, [features, versionOf(features), index, index?.version, corners], () => {
    for (let element = 1; element < count; element++) {
      if (element % corners > 0 && at(element) !== at(element - 1)) return true
    }
    return false
  })
}

/** What may decide the draw's slots. Corners that went to different slots would tear their triangle. */
export function slotRule(draw: Draw): number {
  if (draw.material.stencilWrite) return SLOT_BY.stencil
  return mixesFeatures(draw) ? SLOT_BY.id : SLOT_BY.unit
}
