import { Vector3, type Line3 } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { PassReport } from '../PickBackend.ts'
import type { Sample } from '../samples/Sample.ts'
import type { SearchQuery } from '../search/runSearch.ts'
import type { Aim } from '../view/Aim.ts'
import { clipCorners } from './clipCorners.ts'
import { nearestShown } from './nearestShown.ts'
import { Outline, type Edge } from './Outline.ts'
import { isNearer, type Pointer, type Spot, type Stretch } from './Pointer.ts'
import { targetsIn, type Target } from './Target.ts'
import { Visibility, type Source } from './Visibility.ts'
import { findWholeEdge, hasPiece, nearestEdge, type WholeEdge } from './wholeEdge.ts'

/** A sample at an exact point of the geometry. */
export interface ExactSample extends Sample {
  point: Vector3
  /** The whole straight edge that it lies on. */
  edge?: Line3
}

/** An edge that is drawn, and that passes within the radius. */
interface NearEdge {
  outline: Outline
  edge: Edge
  source: Source
  stretch: Stretch
  /** Its nearest spot that can be seen, or null. Missing until it has been looked for. */
  shown?: Spot | null
}

interface Match {
  spot: Spot
  source: Source
  edge?: Line3
}

function sampleOf(match: Match | undefined): ExactSample | undefined {
  if (!match) return undefined
  const { spot, source, edge } = match
  return { ...source.target.sampleAt(spot, source.draw, source.element), point: spot.point, edge }
}

/** The corners and edges around the pointer. Each `find` gives the nearest of its kind that can be seen. */
export class SnapSearch {
  private readonly pointer: Pointer
  private readonly leastCosine: number
  private readonly visibility: Visibility
  private readonly clouds: Target[] = []
  private readonly edges: NearEdge[] = []
  private readonly wholeEdges = new Map<Target, WholeEdge[]>()

  private constructor(pointer: Pointer, leastCosine: number, visibility: Visibility) {
    this.pointer = pointer
    this.leastCosine = leastCosine
    this.visibility = visibility
  }

  static *start(
    query: SearchQuery,
    draws: Draw[],
    pointer: Pointer,
    aim: Aim,
    leastCosine: number,
  ): Steps<SnapSearch> {
    const volume = query.view.frustumOf(aim.window, 0).planes
    const outlines: Outline[] = []
    const search = new SnapSearch(pointer, leastCosine, new Visibility(query, draws, outlines, pointer, aim))
    for (const target of yield* targetsIn(query, draws, volume)) {
      if (target.shape.corners === 1) search.clouds.push(target)
      else outlines.push(yield* Outline.read(target, volume, target.nearby, leastCosine))
      yield
    }
    for (const outline of outlines) yield* search.takeEdges(outline)
    if (search.edges.length + search.clouds.length > 0) yield* search.visibility.prepare()
    return search
  }

  get reports(): PassReport[] {
    return this.visibility.reports
  }

  *findVertex(): Steps<ExactSample | undefined> {
    let best: Match | undefined
    for (const { outline, edge, source } of this.edges) {
      for (const end of edge.ends) {
        const spot = this.pointer.locate(outline.pointAt(end))
        if (spot && !outline.straightOn(edge, end)) best = this.better(best, { spot, source })
      }
      yield
    }
    const centre = new Vector3()
    for (const target of this.clouds) {
      for (const element of target.nearby) {
        const spot = this.pointer.locate(target.shape.readCorner(element, 0, centre))
        const [draw, clippers] = [target.drawAt(element), target.clippersAt(element)]
        if (!spot || !draw || !clippers || clipCorners([centre], clippers, 0).length === 0) continue
        best = this.better(best, { spot, source: { target, draw, element } })
        yield
      }
    }
    return sampleOf(best)
  }

  *findMidpoint(): Steps<ExactSample | undefined> {
    let best: Match | undefined
    for (const near of this.edges) {
      yield
      // Following an edge to its ends is the costly part, and is not worth it for a piece that is covered.
      if ((best && near.stretch.pixelDistance > best.spot.pixelDistance) || !this.shownOf(near)) continue
      const { line, outline, pieces } = yield* this.wholeEdgeOf(near)
      const spot = this.pointer.locate(line.getCenter(new Vector3()))
      const piece = spot && nearestEdge(outline, pieces, spot.point)
      const source = piece && this.visibility.sourceOf(outline, piece)
      if (spot && source) best = this.better(best, { spot, source, edge: line })
    }
    return sampleOf(best)
  }

  *findEdge(): Steps<ExactSample | undefined> {
    let best: { spot: Spot; near: NearEdge } | undefined
    for (const near of this.edges) {
      yield
      if (best && near.stretch.pixelDistance > best.spot.pixelDistance + 1) continue
      const spot = this.shownOf(near)
      if (spot && isNearer(spot, best?.spot)) best = { spot, near }
    }
    if (!best) return undefined
    const { line } = yield* this.wholeEdgeOf(best.near)
    return sampleOf({ spot: best.spot, source: best.near.source, edge: line })
  }

  private *takeEdges(outline: Outline): Steps {
    for (const edge of outline.edges) {
      const { start, end } = outline.lineOf(edge)
      const stretch = this.pointer.stretchOf(start, end)
      const source = stretch && this.visibility.sourceOf(outline, edge)
      if (!stretch || !source) continue
      this.edges.push({ outline, edge, source, stretch })
      yield
    }
  }

  private better(best: Match | undefined, match: Match): Match | undefined {
    return isNearer(match.spot, best?.spot) && this.visibility.shows(match.spot, match.source) ? match : best
  }

  private shownOf(near: NearEdge): Spot | null {
    const shows = (spot: Spot): boolean => this.visibility.shows(spot, near.source)
    if (near.shown === undefined) near.shown = nearestShown(this.pointer, near.stretch, shows) ?? null
    return near.shown
  }

  private *wholeEdgeOf({ outline, edge }: NearEdge): Steps<WholeEdge> {
    const { target } = outline
    const line = outline.lineOf(edge)
    const known = this.wholeEdges.get(target) ?? []
    const same = known.find((whole) => hasPiece(whole, line))
    if (same) return same
    const whole = yield* findWholeEdge(outline, edge, this.leastCosine)
    // An edge of one piece is never asked for again.
    if (whole.pieces.length > 1) this.wholeEdges.set(target, [...known, whole])
    return whole
  }
}
