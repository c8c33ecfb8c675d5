import { isPoints } from '../../scene/drawn.ts'
import { isThin } from '../../scene/kinds/kindOf.ts'
import { standingOf } from '../../scene/walkScene.ts'
import type { Steps } from '../../tasks/steps.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import type { PassReport } from '../PickBackend.ts'
import { blendOf, coveringOpacity } from '../samples/drawRules.ts'
import { pieceFilterOf, type SearchQuery } from '../search/runSearch.ts'
import { keepsAllFragments, keepsPlace } from '../shape/followsGeometry.ts'
import { hasKnownShape } from '../shape/ItemShape.ts'
import type { Aim } from '../view/Aim.ts'
import { FacetCover } from './FacetCover.ts'
import type { Edge, Outline } from './Outline.ts'
import { PixelCover } from './PixelCover.ts'
import type { Pointer, Spot } from './Pointer.ts'
import type { Target } from './Target.ts'

/** One primitive of a target. */
export interface Source {
  target: Target
  draw: Draw
  element: number
}

/** As in a region, what is translucent covers nothing. Nor do lines, which are too thin to. */
function canCover(draw: Draw, { view }: SearchQuery): boolean {
  const { object, material, pickable, hitArea } = draw
  if (!pickable || (isThin(object, material) && !isPoints(object))) return false
  const viewer = { layers: view.camera.layers, camera: view.frozen }
  const isSeen = !hitArea || (material.visible && material.colorWrite && standingOf(object, viewer).shown)
  return isSeen && (blendOf(material) ? 0 : material.opacity) >= coveringOpacity({ ...draw, hitArea: false })
}

/** Whether its geometry says just where it is drawn. A point is a square of pixels, which no geometry holds. */
function isPlain(draw: Draw, query: SearchQuery): boolean {
  const { object, kind } = draw
  if (!hasKnownShape(object, kind) || isPoints(object)) return false
  return kind.shape === 'fat line' || (keepsPlace(draw, query) && keepsAllFragments(draw, query))
}

/** Whether a spot can be seen: by geometry for what is plain, and by drawing it for all else. */
export class Visibility {
  private readonly query: SearchQuery
  private readonly draws: Draw[]
  private readonly outlines: Outline[]
  private readonly facets: FacetCover
  private readonly pixels: PixelCover
  private readonly plain: Set<Draw>
  private readonly covering: Set<Draw>

  constructor(query: SearchQuery, draws: Draw[], outlines: Outline[], pointer: Pointer, aim: Aim) {
    this.query = query
    this.draws = draws
    this.outlines = outlines
    this.facets = new FacetCover(pointer)
    this.pixels = new PixelCover(pointer, aim, pieceFilterOf(query, draws))
    this.plain = new Set(draws.filter((draw) => isPlain(draw, query)))
    this.covering = new Set(draws.filter((draw) => canCover(draw, query)))
  }

  get reports(): PassReport[] {
    return this.pixels.reports
  }

  /** A primitive by which the edge is drawn. Undefined where all its facets are turned away, and so are not. */
  sourceOf(outline: Outline, edge: Edge): Source | undefined {
    const { target, facets } = outline
    for (const facet of edge.facets.length > 0 ? edge.facets : [undefined]) {
      const element = facet === undefined ? edge.element : facets.elements[facet]
      const draw = target.drawAt(element)
      if (draw && (facet === undefined || this.facets.isDrawn(outline, facet, draw)))
        return { target, draw, element }
    }
    return undefined
  }

  /** Call it once, before `shows`. It is left until there is a spot to ask about, since often there is none. */
  *prepare(): Steps {
    const { query, draws, plain, covering } = this
    yield* this.pixels.draw(
      query,
      draws.filter((draw) => !plain.has(draw) || draw.material.stencilWrite),
    )
    for (const outline of this.outlines)
      yield* this.facets.add(outline, (draw) => plain.has(draw) && covering.has(draw))
  }

  shows(spot: Spot, source: Source): boolean {
    const { facets, pixels, plain, covering } = this
    const { target, draw, element } = source
    const isPoint = isPoints(draw.object)
    const hides = (other: Draw, isInFront = true): boolean => {
      const goesByOrder = other.object !== draw.object && (ignoresDepth(other) || ignoresDepth(draw))
      return covering.has(other) && (goesByOrder ? other.rank > draw.rank : isInFront)
    }
    if (facets.some(spot, target.rounding, hides)) return false
    // Points overlap all the time, and one that half shows is seen.
    if (
      pixels.some(spot, (other, isInFront) => !(isPoint && isPoints(other.object)) && hides(other, isInFront))
    )
      return false
    if (isPoint) return pixels.showsPoint(spot, target, element, hides)
    return plain.has(draw) || pixels.showsSurface(spot, target)
  }
}
