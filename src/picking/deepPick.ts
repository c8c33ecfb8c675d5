import { candidatesIn, type Context } from './Context.ts'
import { castSamples } from './cpu.ts'
import { describeHit } from './describe.ts'
import type { Draw } from './draw.ts'
import type { Backend, Job } from './gpu/Backend.ts'
import { isThin } from './kinds.ts'
import { frontUnits, type Sample } from './order.ts'
import type { PickResult } from './Picker.ts'
import type { FullPickRequest } from './request.ts'
import { readLedger, type Aim } from './samples.ts'
import { Numbering, planTile } from './slots.ts'
import type { Steps } from './steps.ts'
import { intersect, type View } from './View.ts'

interface Found {
  front: Sample[]
  complete: boolean
}

export function aimAt(view: View, x: number, y: number, radius: number): Aim {
  const reach = Math.floor(radius * view.density)
  const centre = intersect({ x, y, width: 1, height: 1 }, view.visible)
  const around = { x: x - reach, y: y - reach, width: 2 * reach + 1, height: 2 * reach + 1 }
  const window =
    centre.width > 0 && centre.height > 0 ? intersect(around, view.visible) : { x, y, width: 0, height: 0 }
  return { view, x, y, radius, window }
}

/** Rounds of passes, each round twice as long as the last, until the front `depth` units are certain. */
function* search(context: Context, gpu: Backend, draws: Draw[], aim: Aim, depth: number): Steps<Found> {
  const { view, window } = aim
  const { stats, blocking } = context
  const numbering = new Numbering(draws, false)
  const tile = planTile(numbering, depth, window.width, window.height)
  const job: Job = { numbering, purpose: 'deep', view, window, blocking, unlinked: new Set() }
  const thinMayHide = aim.radius > 0 && draws.some(({ object, material }) => isThin(object, material))
  const most = Math.min(tile.enough, gpu.mostPasses(tile))
  for (let passes = Math.min(tile.passes, most); ; passes = Math.min(2 * passes, most)) {
    const words = yield* gpu.peel(job, tile, passes)
    stats.passes += passes
    stats.readbacks++
    const { samples, frontier } = readLedger(words, tile, numbering, aim, gpu.subpixel)
    context.warnUnlinked(job.unlinked)
    const all = samples.concat(castSamples(job.unlinked, aim, context.renderer))
    const exhausted = !frontier || passes === tile.enough
    const front = frontUnits(all, depth, exhausted ? undefined : frontier, thinMayHide)
    const complete = exhausted || front.length === depth
    if (complete || passes === most || context.isOutOfTime()) return { front, complete }
  }
}

export function* deepPick<T>(
  context: Context,
  request: FullPickRequest,
): Steps<Omit<PickResult<T>, 'stats'>> {
  const { view, gpu } = context
  const { x, y } = view.pixelAt(request)
  const aim = aimAt(view, x, y, request.radius)
  const draws = candidatesIn(context, aim.window)
  const { front, complete } =
    gpu && draws.length > 0
      ? yield* search(context, gpu(), draws, aim, request.depth)
      : { front: frontUnits(castSamples(draws, aim, context.renderer), request.depth), complete: true }
  return { hits: front.map((sample) => describeHit<T>(sample, view)), complete }
}
