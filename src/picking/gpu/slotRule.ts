import { Memo } from '../../spatial/memo.ts'
import { versionOf, type Attribute } from '../../spatial/Vertices.ts'
import type { Draw } from '../draw.ts'
import { isLine } from '../kinds.ts'
import { SLOT_BY } from './shaders.ts'

const verdicts = /* @__PURE__ */ new Memo<boolean>()

/** Whether some primitive has corners in different features. */
function mixesFeatures({ object, geometry, faces }: Draw, features: Attribute): boolean {
  const { index } = geometry
  if (!features.array || (index && !index.array)) return true
  const at = (element: number): number => features.getX(index ? index.getX(element) : element)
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
  return draw.features && mixesFeatures(draw, draw.features) ? SLOT_BY.id : SLOT_BY.unit
}
