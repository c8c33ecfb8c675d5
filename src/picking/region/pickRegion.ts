import type { Unit } from '../../units/unit.ts'
import { candidatesIn, type Context } from '../Context.ts'
import { castSamples } from '../cpu.ts'
import { aimAt } from '../deepPick.ts'
import { idsOf, keyOf, unitOf, type Draw, type Piece } from '../draw.ts'
import type { Backend, Job } from '../gpu/Backend.ts'
import { coveringAlpha } from '../gpu/drawState.ts'
import { Marks } from '../gpu/Marks.ts'
import { isLine, isPoints } from '../kinds.ts'
import { frontUnits } from '../order.ts'
import type { RegionResult } from '../Picker.ts'
import { Numbering, type IdRange } from '../slots.ts'
import type { Steps } from '../steps.ts'
import { Mask } from './Mask.ts'
import { sortPoints } from './plainPoints.ts'

/** The most rays that stand in for a region's pixels on the CPU. */
const MOST_RAYS = 4096

/** Each unit once. Most pieces cannot repeat a unit, and are not looked up. */
class Selection<T> {
  readonly units: Unit<T>[] = []
  private readonly keys = new Set<string>()

  add(piece: Piece, mayRepeat: boolean): void {
    const { owner, groups, features, itemized } = piece.draw
    if (mayRepeat || owner || groups || features || !itemized) {
      const key = keyOf(piece)
      if (this.keys.has(key)) return
      this.keys.add(key)
    }
    this.units.push(unitOf(piece))
  }
}

/** Accepts the points that are surely inside, and leaves those in doubt to be drawn. */
function withoutSurePoints<T>(context: Context, draws: Draw[], mask: Mask, selection: Selection<T>): Draw[] {
  return draws.flatMap((draw) => {
    const sorted = sortPoints(draw, mask, context.view, context.renderer)
    if (!sorted) return draw
    const sure = { ...draw, items: sorted.sure }
    const count = draw.owner ? Math.min(1, sorted.sure.length) : sorted.sure.length
    for (let ordinal = 0; ordinal < count; ordinal++) selection.add({ draw: sure, ordinal, vertex: 0 }, false)
    return sorted.doubtful.length === 0
      ? []
      : { ...draw, items: sorted.doubtful, count: sorted.doubtful.length }
  })
}

/** Marks the other vertices of the features that were found, so that no later pass finds them again. */
function markFeatures(marks: Marks, numbering: Numbering, ids: number[]): void {
  const items = new Map<number, { range: IdRange; ordinal: number; features: Set<number | undefined> }>()
  for (const id of ids) {
    const piece = numbering.pieceOf(id)
    const range = numbering.rangeOf(id)
    const item = range.first + piece.ordinal * range.perItem
    if (!items.has(item)) items.set(item, { range, ordinal: piece.ordinal, features: new Set() })
    items.get(item)?.features.add(idsOf(piece).featureId)
  }
  for (const { range, ordinal, features } of items.values()) marks.addFeatures(range, ordinal, features)
}

/** Paints ids and excludes those found, until a pass finds nothing that could be hiding something else. */
function* paintAway<T>(
  context: Context,
  gpu: Backend,
  job: Job,
  mask: Mask,
  selection: Selection<T>,
): Steps<boolean> {
  const { numbering, window, purpose } = job
  const marks = new Marks(numbering.end)
  const left = new Map(numbering.ranges.map(({ draw, perItem }) => [draw, draw.count * perItem]))
  const isOpen = (draw: Draw): boolean => draw.pickable && left.get(draw) !== 0 && !job.unlinked.has(draw)
  const wanted = (draw: Draw): boolean => purpose === 'visible' || draw.material.stencilWrite || isOpen(draw)
  try {
    for (;;) {
      const ids = yield* gpu.paint(job, marks.texture, wanted)
      context.stats.passes++
      context.stats.readbacks++
      const featured: number[] = []
      let [last, uncovers] = [0, false]
      mask.forEach((x, y) => {
        const id = ids[(y - window.y) * window.width + x - window.x]
        if (id === last || id === 0 || marks.has((last = id))) return
        marks.add(id)
        const piece = numbering.pieceOf(id)
        const { draw } = piece
        selection.add(piece, false)
        left.set(draw, (left.get(draw) ?? 0) - 1)
        if (draw.features) featured.push(id)
        uncovers ||= purpose === 'through' || coveringAlpha(draw) > 0
      })
      if (!uncovers || ![...left.keys()].some(isOpen)) return true
      if (context.isOutOfTime()) return false
      markFeatures(marks, numbering, featured)
    }
  } finally {
    marks.dispose()
  }
}

/** Rays on a grid. Points and lines between them are found by a radius; other things that small may be missed. */
function castAway<T>(
  context: Context,
  draws: Draw[],
  mask: Mask,
  through: boolean,
  selection: Selection<T>,
): void {
  const { view, renderer } = context
  const step = Math.ceil(Math.sqrt((mask.window.width * mask.window.height) / MOST_RAYS))
  const thin = draws.filter(({ object }) => isPoints(object) || isLine(object))
  const solid = draws.filter((draw) => !thin.includes(draw))
  if (draws.length === 0) return
  mask.forEach((x, y) => {
    const surfaces = frontUnits(castSamples(solid, aimAt(view, x, y, 0), renderer), through ? Infinity : 1)
    const near = castSamples(thin, aimAt(view, x, y, ((step - 1) * Math.SQRT2) / view.density), renderer)
    const cover = through ? Infinity : (surfaces[0]?.depth ?? Infinity)
    for (const sample of surfaces) selection.add(sample, true)
    for (const sample of near) {
      if (sample.depth <= cover && mask.meetsSquare(sample.x + 0.5, sample.y + 0.5, 0))
        selection.add(sample, true)
    }
  }, step)
}

export function* pickRegion<T>(
  context: Context,
  corners: (readonly number[])[],
  through: boolean,
): Steps<Omit<RegionResult<T>, 'stats'>> {
  const { view, gpu, blocking } = context
  const mask = new Mask(
    corners.map(([x, y]) => view.toBuffer({ x, y })),
    view.visible,
  )
  const selection = new Selection<T>()
  let draws = candidatesIn(context, mask.window)
  let complete = true
  if (gpu && through) draws = withoutSurePoints(context, draws, mask, selection)
  if (gpu && draws.length > 0) {
    const purpose = through ? 'through' : 'visible'
    const job: Job = {
      numbering: new Numbering(draws, true),
      purpose,
      view,
      window: mask.window,
      blocking,
      unlinked: new Set(),
    }
    complete = yield* paintAway(context, gpu(), job, mask, selection)
    context.warnUnlinked(job.unlinked)
    draws = [...job.unlinked]
  }
  castAway(context, draws, mask, through, selection)
  return { units: selection.units, complete }
}
