import { OutOfTime } from '../../tasks/Deadline.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { PassReport, PickBackend, RegionSamples } from '../PickBackend.ts'
import { ALWAYS, coveringOpacity } from '../samples/drawRules.ts'
import { IdMarks } from '../samples/IdMarks.ts'
import { MARKED, REFUSED, type IdMark } from '../samples/marks.ts'
import { idIn, Numbering, type IdRange } from '../samples/Numbering.ts'
import { idsOf, keyOf, type Piece } from '../samples/Piece.ts'
import type { Mask } from '../view/Mask.ts'
import { sortPoints } from './plainPoints.ts'
import { inTime, pieceFilterOf, type Findings, type PieceFilter, type SearchQuery } from './runSearch.ts'

/** The pieces, with each unit once. Most cannot repeat a unit, and are not looked up. */
function distinctUnits(pieces: Piece[], draws: Draw[]): Piece[] {
  const drawnByOthers = new Set(
    draws.filter(({ object, namer }) => namer.object !== object).map(({ namer }) => namer.object),
  )
  const keys = new Set<string>()
  return pieces.filter((piece) => {
    const { owner, groups, features, kind, namer } = piece.draw
    const mayRepeat = owner || groups || features || kind.isOneUnit || drawnByOthers.has(namer.object)
    if (!mayRepeat) return true
    const known = keys.size
    return keys.add(keyOf(piece)).size > known
  })
}

/** Takes the points that are surely inside from the draws, and leaves those in doubt to be drawn. */
function takeSurePoints(query: SearchQuery, draws: Draw[], mask: Mask): { sure: Piece[]; rest: Draw[] } {
  const sure: Piece[] = []
  const rest = draws.flatMap((draw) => {
    const sorted = sortPoints(draw, mask, query)
    if (!sorted) return draw
    const inside = { ...draw, items: sorted.sure, count: sorted.sure.length }
    for (let ordinal = 0; ordinal < inside.count; ordinal++) sure.push({ draw: inside, ordinal, vertex: 0 })
    return sorted.doubtful.length === 0
      ? []
      : { ...draw, items: sorted.doubtful, count: sorted.doubtful.length }
  })
  return { sure, rest }
}

/** Keeps track of which ids a region's passes have found. */
class RegionProgress {
  readonly numbering: Numbering
  readonly marks: IdMarks
  readonly found: Piece[] = []
  private readonly accepts: PieceFilter
  /** For each draw that can be hit: how many of its ids are still unseen. */
  private readonly unseen = new Map<Draw, number>()

  constructor(draws: Draw[], accepts: PieceFilter) {
    this.numbering = new Numbering(draws, true)
    this.marks = new IdMarks(this.numbering.end)
    this.accepts = accepts
    for (const { draw, perItem } of this.numbering.ranges)
      if (draw.pickable) this.unseen.set(draw, draw.count * perItem)
  }

  isOpen(draw: Draw): boolean {
    return (this.unseen.get(draw) ?? 0) > 0
  }

  /** Marks what a pass saw. Returns whether any of that may have been hiding something that shows too. */
  take({ ids, undrawn }: RegionSamples, through: boolean): boolean {
    const { numbering, marks, unseen } = this
    const featuresByItem = new Map<
      number,
      { range: IdRange; ordinal: number; marks: Map<number | undefined, IdMark> }
    >()
    let mayHide = false
    for (const id of ids) {
      if (marks.get(id) !== 0) continue
      const piece = numbering.pieceOf(id)
      const { draw, ordinal } = piece
      const mark = !this.accepts || this.accepts(piece) ? MARKED : REFUSED
      marks.set(id, mark)
      if (mark === MARKED) this.found.push(piece)
      unseen.set(draw, (unseen.get(draw) ?? 0) - 1)
      mayHide ||= through || mark === REFUSED || coveringOpacity(draw) !== ALWAYS
      if (!draw.features) continue
      const range = numbering.rangeOf(id)
      const item = idIn(range, ordinal, 0)
      if (!featuresByItem.has(item)) featuresByItem.set(item, { range, ordinal, marks: new Map() })
      featuresByItem.get(item)?.marks.set(idsOf(piece).featureId, mark)
    }
    for (const draw of undrawn.keys()) unseen.delete(draw)
    // The other vertices of those features are marked too, so that no later pass finds them again.
    if (mayHide)
      for (const item of featuresByItem.values()) marks.setFeatures(item.range, item.ordinal, item.marks)
    return mayHide
  }
}

/** Draws ids and leaves out those found, until a pass finds nothing that could be hiding something else. */
function* peel(
  query: SearchQuery,
  backend: PickBackend,
  draws: Draw[],
  mask: Mask,
  through: boolean,
): Steps<Findings<Piece>> {
  const { view, blocking, deadline, facts } = query
  const progress = new RegionProgress(draws, pieceFilterOf(query, draws))
  const { numbering, marks, found } = progress
  const pass = { numbering, marks, view, mask, through, blocking, deadline, hasStencil: facts.hasStencil }
  const reports: PassReport[] = []
  try {
    while (draws.some((draw) => progress.isOpen(draw))) {
      const matters = (draw: Draw): boolean => !through || draw.material.stencilWrite || progress.isOpen(draw)
      const round = backend.sampleRegion({ ...pass, wanted: new Set(draws.filter(matters)) })
      const seen = yield* inTime(round, query, draws, reports.length === 0)
      reports.push(seen)
      if (!progress.take(seen, through) || seen.isExhaustive) break
    }
    return { found, complete: true, reports }
  } catch (error) {
    if (error instanceof OutOfTime) return { found, complete: false, reports }
    throw error
  }
}

/** Every unit that shows within the mask or, with `through`, would show if nothing covered it. */
export function* searchRegion(
  query: SearchQuery,
  draws: Draw[],
  mask: Mask,
  through: boolean,
): Steps<Findings<Piece>> {
  const { backend, fallback } = query
  const { sure, rest } = through && fallback ? takeSurePoints(query, draws, mask) : { sure: [], rest: draws }
  const accepts = pieceFilterOf(query, draws)
  const { found, complete, reports } = yield* peel(query, backend, rest, mask, through)
  let pieces = (accepts ? sure.filter(accepts) : sure).concat(found)

  const undrawn = new Set(reports.flatMap((report) => [...report.undrawn.keys()]))
  if (fallback && undrawn.size > 0) {
    // The others are drawn again too, where they may cover or mask these.
    const needed = rest.filter((draw) => !through || undrawn.has(draw) || draw.material.stencilWrite)
    const fromFallback = yield* peel(query, fallback, needed, mask, through)
    pieces = pieces.concat(fromFallback.found.filter(({ draw }) => undrawn.has(draw)))
  }
  return { found: distinctUnits(pieces, draws), complete, reports }
}
