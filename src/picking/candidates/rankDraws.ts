import { Vector4, type Material } from 'three'
import { cachedSphere, isSprite } from '../../scene/drawn.ts'
import type { View } from '../view/View.ts'
import type { Draw } from './Draw.ts'
import type { RendererFacts, RenderItem } from './RendererFacts.ts'

const OPAQUE = 0
const TRANSMISSIVE = 1
const TRANSPARENT = 2

function listOf(material: Material): number {
  if (((material as { transmission?: number }).transmission ?? 0) > 0) return TRANSMISSIVE
  return material.transparent ? TRANSPARENT : OPAQUE
}

/** Whether it can hide what was drawn before it. */
export function isOpaque({ material, hitArea }: Draw): boolean {
  return listOf(material) === OPAQUE && !hitArea
}

/** Compares by `renderOrder` alone. */
export function askedOrder(a: Draw, b: Draw): number {
  return a.groupOrder - b.groupOrder || a.object.renderOrder - b.object.renderOrder || 0
}

function toRenderItem(draw: Draw, view: View): RenderItem {
  const { object, groups, matrixWorld } = draw
  const own = [object.material].flat()[groups?.[0].materialIndex ?? 0]
  const { x = 0, y = 0, z = 0 } = (isSprite(object) ? undefined : cachedSphere(object)?.center) ?? {}
  const centre = new Vector4(x, y, z, 1).applyMatrix4(matrixWorld).applyMatrix4(view.viewProjection)
  return { draw, material: own ?? draw.material, z: centre.z }
}

/** Opaque objects from the front, and then the others from the back. */
function sortByDepth(items: RenderItem[], { frozen }: View): RenderItem[] {
  const direction = ({ material }: RenderItem): number =>
    (listOf(material) === OPAQUE) !== frozen.reversedDepth ? 1 : -1
  return items.sort(
    (a, b) =>
      listOf(a.material) - listOf(b.material) ||
      askedOrder(a.draw, b.draw) ||
      direction(a) * (a.z - b.z) ||
      a.draw.object.id - b.draw.object.id,
  )
}

/** Puts the draws in the order of three's render lists, on which stencils, ties and overlays depend. */
export function rankDraws(draws: Draw[], view: View, facts: RendererFacts, sortObjects: boolean): Draw[] {
  if (draws.length < 2) return draws
  let items = draws.map((draw) => toRenderItem(draw, view))
  if (sortObjects) items = facts.sort?.(items) ?? sortByDepth(items, view)
  else items.sort((a, b) => listOf(a.material) - listOf(b.material))
  return items.map(({ draw }, rank) => ({ ...draw, rank }))
}
