import { candidatesIn, type Context } from './Context.ts'
import { castSamples } from './cpu.ts'
import { describeHit } from './describe.ts'
import type { Draw } from './draw.ts'
import type { Backend } from './gpu/Backend.ts'
import { isThin } from './kinds.ts'
import { frontUnits, type Frontier, type Sample } from './order.ts'
import type { PickResult } from './Picker.ts'
import type { FullPickRequest } from './request.ts'
import { isBefore, readLedger, type Aim } from './samples.ts'
import { Numbering, planTile, type Tile } from './slots.ts'
import type { Steps } from './steps.ts'
import { intersect, type PixelRect, type View } from './View.ts'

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

/** A piece of the window, and what has been seen in it. */
interface Patch {
  window: PixelRect
  passes: number
  samples: Sample[]
  /** Missing once all of it is known. */
  frontier?: Frontier
}

function halves({ x, y, width, height }: PixelRect): PixelRect[] {
  const [left, low] = width > height ? [width >> 1, height] : [width, height >> 1]
  const rest =
    width > height
      ? { x: x + left, y, width: width - left, height }
      : { x, y: y + low, width, height: height - low }
  return [{ x, y, width: left, height: low }, rest]
}

/**
 * Searches until the front `depth` units are certain. Each round repeats the patch that is most in doubt with
 * twice the passes or, where the ledger would not hold them, in two halves, which each have more slots.
 */
function* search(context: Context, gpu: Backend, draws: Draw[], aim: Aim, depth: number): Steps<Found> {
  const { view } = aim
  const { stats, blocking } = context
  const numbering = new Numbering(draws, false)
  const unlinked = new Set<Draw>()
  const thinMayHide = aim.radius > 0 && draws.some(({ object, material }) => isThin(object, material))
  const tileFor = ({ width, height }: PixelRect): Tile => planTile(numbering, depth, width, height)

  function* look(window: PixelRect, wanted?: number): Steps<Patch> {
    const tile = tileFor(window)
    const passes = Math.min(wanted ?? tile.passes, tile.enough, gpu.mostPasses(tile))
    const words = yield* gpu.peel(
      { numbering, purpose: 'deep', view, window, blocking, unlinked },
      tile,
      passes,
    )
    stats.passes += passes
    stats.readbacks++
    const { samples, frontier } = readLedger(words, tile, numbering, { ...aim, window }, gpu.subpixel)
    return { window, passes, samples, frontier: passes === tile.enough ? undefined : frontier }
  }

  const patches = new Set([yield* look(aim.window)])
  context.warnUnlinked(unlinked)
  const cast = castSamples(unlinked, aim, context.renderer)
  for (;;) {
    let doubtful: Patch | undefined
    for (const patch of patches)
      if (patch.frontier && isBefore(patch.frontier, doubtful?.frontier)) doubtful = patch
    const seen = cast.concat(...[...patches].map(({ samples }) => samples))
    const front = frontUnits(seen, depth, doubtful?.frontier, thinMayHide)
    if (!doubtful || front.length === depth) return { front, complete: true }
    const { window, passes } = doubtful
    const hasRoom = passes < gpu.mostPasses(tileFor(window))
    if (context.isOutOfTime() || (!hasRoom && window.width * window.height === 1))
      return { front, complete: false }
    patches.delete(doubtful)
    if (hasRoom) patches.add(yield* look(window, 2 * passes))
    else for (const half of halves(window)) patches.add(yield* look(half, passes))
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
