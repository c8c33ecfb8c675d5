import { isThin } from '../../scene/kinds/kindOf.ts'
import { OutOfTime } from '../../tasks/Deadline.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import { frontUnits } from '../order/frontUnits.ts'
import type { PickBackend, WindowSamples } from '../PickBackend.ts'
import { Numbering } from '../samples/Numbering.ts'
import { planTile, type Tile } from '../samples/planTile.ts'
import { isBefore, type Sample } from '../samples/Sample.ts'
import type { Aim } from '../view/Aim.ts'
import { halves, type PixelRect } from '../view/PixelRect.ts'
import { inTime, pieceFilterOf, type Findings, type SearchQuery } from './runSearch.ts'

/** A piece of the window, and what has been seen in it. */
interface Patch extends WindowSamples {
  window: PixelRect
  /** How many passes were asked for. */
  asked: number
}

/** The patch whose unfound units could come earliest. */
function mostInDoubt(patches: Iterable<Patch>): Patch | undefined {
  let doubtful: Patch | undefined
  for (const patch of patches)
    if (patch.frontier && isBefore(patch.frontier, doubtful?.frontier)) doubtful = patch
  return doubtful
}

/**
 * Searches until the front `depth` units are certain. Each round repeats the patch that is most in doubt with
 * twice the passes or, where one readback would not hold them, in two halves, which each have more slots.
 */
export function* searchWindow(
  query: SearchQuery,
  draws: Draw[],
  aim: Aim,
  depth: number,
): Steps<Findings<Sample>> {
  const { view, blocking, deadline, facts, backend, fallback } = query
  const accepts = pieceFilterOf(query, draws)
  const numbering = new Numbering(draws, false)
  const thinMayHide = aim.radius > 0 && draws.some(({ object, material }) => isThin(object, material))
  // The nearest unit alone settles nothing where it may be refused.
  const plannedDepth = accepts ? Math.max(depth, 2) : depth
  const tileFor = ({ width, height }: PixelRect): Tile => planTile(numbering, plannedDepth, width, height)
  const reports: Patch[] = []

  function* look(on: PickBackend, ids: Numbering, window: PixelRect, wanted?: number): Steps<Patch> {
    const tile = tileFor(window)
    const passes = Math.min(wanted ?? tile.passes, on.mostPasses(tile))
    const pass = { numbering: ids, view, blocking, deadline, hasStencil: facts.hasStencil, tile, passes }
    const round = on.sampleWindow({ ...pass, aim: { ...aim, window } })
    const seen = yield* inTime(round, query, draws, reports.length === 0 || on !== backend)
    return { ...seen, samples: accepts ? seen.samples.filter(accepts) : seen.samples, window, asked: passes }
  }

  function* askBackend(window: PixelRect, passes?: number): Steps<Patch> {
    const patch = yield* look(backend, numbering, window, passes)
    reports.push(patch)
    return patch
  }

  /** All samples of what the back end could not draw. Stencil masks still apply to them. */
  function* askFallback({ undrawn }: Patch): Steps<Sample[]> {
    if (!fallback || undrawn.size === 0) return []
    const needed = draws.filter((draw) => undrawn.has(draw) || draw.material.stencilWrite)
    const { samples } = yield* look(fallback, new Numbering(needed, false), aim.window, Infinity)
    return samples.filter(({ draw }) => undrawn.has(draw))
  }

  const patches = new Set([yield* askBackend(aim.window)])
  const fromFallback = yield* askFallback(reports[0])
  for (;;) {
    const doubtful = mostInDoubt(patches)
    const seen = fromFallback.concat(...[...patches].map(({ samples }) => samples))
    const found = frontUnits(seen, depth, doubtful?.frontier, thinMayHide)
    if (!doubtful || found.length === depth) return { found, complete: true, reports }
    const { window, asked } = doubtful
    const hasRoom = asked < backend.mostPasses(tileFor(window))
    if (!hasRoom && window.width * window.height === 1) return { found, complete: false, reports }
    patches.delete(doubtful)
    try {
      if (hasRoom) patches.add(yield* askBackend(window, 2 * asked))
      else for (const half of halves(window)) patches.add(yield* askBackend(half, asked))
    } catch (error) {
      if (error instanceof OutOfTime) return { found, complete: false, reports }
      throw error
    }
  }
}
