// The course of every query: take the scene as it stands, find the candidates, search them, and name what was found.
import { Deadline, OutOfTime } from '../../tasks/Deadline.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { Unit } from '../../units/unit.ts'
import { collectDraws } from '../candidates/collectDraws.ts'
import type { Draw } from '../candidates/Draw.ts'
import { rankDraws } from '../candidates/rankDraws.ts'
import type { RendererFacts } from '../candidates/RendererFacts.ts'
import { Moment } from '../hits/Moment.ts'
import type { PassReport, PickBackend } from '../PickBackend.ts'
import type { PickEngine, PickStats, QueryOptions } from '../Picker.ts'
import type { PickerCore } from '../PickerCore.ts'
import type { Query } from '../request/Query.ts'
import { idsPerItem } from '../samples/Numbering.ts'
import { idsOf, unitOf, type Piece } from '../samples/Piece.ts'
import type { PixelRect } from '../view/PixelRect.ts'
import type { View } from '../view/View.ts'

/** A back end that cannot block gets this many tries at a scene whose rows keep changing. */
const MOST_TRIES = 3
/** A first round over up to this many candidates is brief, and is awaited even past `timeLimit`. */
const FEW_CANDIDATES = 1 << 16

/** What a search works with. */
export interface SearchQuery extends Query {
  readonly facts: RendererFacts
  readonly backend: PickBackend
  /** Answers for what `backend` cannot draw. Missing where that is the CPU itself. */
  readonly fallback?: PickBackend
}

export interface Findings<Found extends Piece> {
  found: Found[]
  complete: boolean
  /** Of the back end that was asked first. */
  reports: PassReport[]
}

/** One kind of query. */
export interface Search<Found extends Piece> {
  /** The camera and the canvas, as they stand. */
  takeView(): View
  /** The pixels that it looks at. */
  windowIn(view: View): PixelRect
  /** The candidates. Default: what may reach those pixels. */
  collect?(query: SearchQuery, window: PixelRect): Draw[]
  find(query: SearchQuery, draws: Draw[]): Steps<Findings<Found>>
}

export interface Answer<Found extends Piece, T> {
  found: Found[]
  /** One for each of `found`. */
  units: Unit<T>[]
  view: View
  facts: RendererFacts
  complete: boolean
  stats: PickStats
}

/** Tells whether a piece may be hit. Undefined where all may. */
export type PieceFilter = ((piece: Piece) => boolean) | undefined

export function pieceFilterOf({ options }: Query, draws: Draw[]): PieceFilter {
  const { filterUnit } = options
  if (!filterUnit && !draws.some(({ namer }) => namer.hasItemOptions)) return undefined
  return (piece) => {
    const { namer } = piece.draw
    if (namer.hasItemOptions && namer.isDisabled(idsOf(piece))) return false
    return !filterUnit || Boolean(filterUnit(unitOf(piece)))
  }
}

const countCandidates = (draws: Draw[]): number =>
  draws.reduce((sum, draw) => sum + (draw.pickable ? draw.count * idsPerItem(draw, false) : 0), 0)

/** Holds one round of a search to the query's `timeLimit`. */
export function inTime<Result>(
  round: Steps<Result>,
  query: Query,
  draws: Draw[],
  isFirst: boolean,
): Steps<Result> {
  const isExempt = isFirst && countCandidates(draws) <= FEW_CANDIDATES
  return query.deadline && !isExempt ? query.deadline.limit(round) : round
}

function* tryOnce<Found extends Piece>(
  query: SearchQuery,
  search: Search<Found>,
): Steps<Findings<Found> & { candidates: number; moment?: Moment }> {
  const { view, facts, renderer, engine, blocking } = query
  let candidates = 0
  try {
    const window = search.windowIn(view)
    const collected = search.collect?.(query, window) ?? collectDraws(query, window)
    const draws = rankDraws(collected, view, facts, renderer.sortObjects)
    candidates = countCandidates(draws)
    if (candidates === 0) return { found: [], complete: true, reports: [], candidates }
    const moment = engine === 'gpu' && !blocking ? new Moment(draws) : undefined
    return { ...(yield* search.find(query, draws)), candidates, moment }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error
    return { found: [], complete: false, reports: [], candidates }
  }
}

/**
 * Searches until it has an answer that is all of one moment. Where that has passed while the GPU was at work, the
 * next try blocks, so that nothing can change under it.
 */
export function* runSearch<Found extends Piece, T>(
  core: PickerCore,
  options: QueryOptions & { engine: PickEngine },
  search: Search<Found>,
  mustBlock: boolean,
): Steps<Answer<Found, T>> {
  const start = performance.now()
  const { renderer, scene, gpu, cpu } = core
  const { timeLimit = Infinity } = options
  const deadline = timeLimit < Infinity ? new Deadline(timeLimit) : undefined
  const engine = core.engineFor(options.engine)
  const backends = engine === 'gpu' && gpu ? { backend: gpu, fallback: cpu } : { backend: cpu }
  const stats = { engine, passes: 0, readbacks: 0 }

  for (let tries = 1; ; tries++) {
    const view = search.takeView()
    const facts = core.factsFor(view)
    const blocking = mustBlock || (tries > 1 && core.canPickSync)
    const frame = core.frameNumber
    const query = { renderer, scene, view, facts, options, engine, blocking, frame, deadline, ...backends }
    const { reports, candidates, moment, ...findings } = yield* tryOnce(query, search)
    let { found, complete } = findings
    for (const { passes, readbacks, undrawn } of reports) {
      stats.passes += passes
      stats.readbacks += readbacks
      complete &&= undrawn.size === 0
      core.warnUndrawn(undrawn, engine)
    }
    const hasPassed = moment?.hasPassed(found) ?? false
    if (hasPassed && tries < MOST_TRIES && !deadline?.hasPassed) continue

    // With no try left, what can still be told of the moment that has passed is the answer.
    const named = found.map((piece) => (hasPassed ? moment?.unitOf(piece) : unitOf(piece)))
    const units = named.filter((unit) => unit !== undefined) as Unit<T>[]
    complete &&= units.length === found.length
    if (units.length < found.length) found = found.filter((_, at) => named[at])
    return {
      found,
      units,
      view,
      facts,
      complete,
      stats: { ...stats, candidates, ms: performance.now() - start },
    }
  }
}
