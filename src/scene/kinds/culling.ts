// What several kinds share in culling.
import type { LineBasicMaterial, Material, ShaderMaterial } from 'three'
import { canGather } from '../attributes.ts'
import { isLine, isWireframe, type Drawn } from '../drawn.ts'
import { WHOLE, type CullWindow, type Survivors } from './ObjectKind.ts'

/** Up to this many survivors are copied, whatever their share of the object. */
const FEW_ITEMS = 4096

export function lineWidthOf(material: Material): number {
  const { linewidth = 1, wireframeLinewidth = 1 } = material as Partial<LineBasicMaterial & ShaderMaterial>
  return Math.max(linewidth, wireframeLinewidth)
}

export function marginOfLine(width: number, pixelRatio: number): number {
  return Math.ceil((width * pixelRatio) / 2) + 1
}

/** The pixels by which lines and wireframes reach beyond their vertices; 0 for filled triangles. */
export function lineMargin(object: Drawn, materials: Material[], { pixelRatio }: CullWindow): number {
  if (!isLine(object) && !materials.some(isWireframe)) return 0
  return marginOfLine(Math.max(1, ...materials.map(lineWidthOf)), pixelRatio)
}

export function unlessEmpty(items: Uint32Array): Survivors | undefined {
  return items.length > 0 ? { items } : undefined
}

/** Drawing some instances or points means copying them, which does not pay for most of a large object. */
export function gathered(object: Drawn, items: Uint32Array, total: number): Survivors | undefined {
  if (items.length === 0) return undefined
  return canGather(object) && items.length < Math.max(FEW_ITEMS, total / 2) ? { items } : WHOLE
}
