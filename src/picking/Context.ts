import type { Object3D } from 'three'
import { collectDraws } from './collect.ts'
import type { Clipping } from './cpu.ts'
import { Culler } from './Culler.ts'
import { rankDraws, type Draw } from './draw.ts'
import type { Backend } from './gpu/Backend.ts'
import type { PickStats, QueryOptions } from './Picker.ts'
import { idsPerItem } from './slots.ts'
import type { PixelRect, View } from './View.ts'

/** What one pick or region works with. */
export interface Context {
  renderer: Clipping & { sortObjects: boolean }
  scene: Object3D
  view: View
  options: QueryOptions
  /** Missing for the CPU engine. It is made on first use, so a pick with no candidates touches no GPU. */
  gpu?: () => Backend
  blocking: boolean
  stats: PickStats
  isOutOfTime(): boolean
  /** Tells the user, once for each material, that these went to the CPU. */
  warnUnlinked(draws: Set<Draw>): void
}

/** What may reach the window, in the renderer's order. */
export function candidatesIn(
  { renderer, scene, view, options, gpu, stats }: Context,
  window: PixelRect,
): Draw[] {
  if (window.width === 0 || window.height === 0) return []
  const draws = collectDraws(scene, view, new Culler(view, window, gpu !== undefined), options)
  for (const draw of draws) stats.candidates += draw.pickable ? draw.count * idsPerItem(draw, false) : 0
  return stats.candidates === 0 ? [] : rankDraws(draws, view, renderer.sortObjects)
}
