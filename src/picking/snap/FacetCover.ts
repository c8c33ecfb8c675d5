import { MathUtils, Vector3 } from 'three'
import { isWireframe } from '../../scene/drawn.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import { windingOf } from '../samples/cutAway.ts'
import type { Outline } from './Outline.ts'
import type { Pointer, Spot } from './Pointer.ts'

/** The square around the pointer is divided into this many bins each way. */
const BINS = 16
/** Facets that are sorted into bins between pauses. */
const SLICE = 4096
/** In pixels' widths: how far behind a facet a spot may lie and still be on it. */
const ON_SURFACE = 0.005

interface Covering {
  outline: Outline
  facet: number
  draw: Draw
}

/** Tells from the geometry, exactly, what lies between a spot and the eye. */
export class FacetCover {
  private readonly pointer: Pointer
  private readonly bins: Covering[][] = Array.from({ length: BINS * BINS }, () => [])
  private readonly normal = new Vector3()
  private readonly corner = new Vector3()
  private readonly side = new Vector3()
  private readonly toEye = new Vector3()
  private readonly crossing = new Vector3()

  constructor(pointer: Pointer) {
    this.pointer = pointer
  }

  /** Whether the renderer draws the facet, going by the side of it that the eye is on. */
  isDrawn({ facets }: Outline, facet: number, draw: Draw): boolean {
    const { pointer, corner, normal, toEye } = this
    const winding = isWireframe(draw.material) ? 0 : windingOf(draw)
    facets.points.read(facets.from[facets.firstSide[facet]], corner)
    const facing = facets.readNormal(facet, normal).dot(pointer.towardsEye(corner, toEye))
    return facing * winding * pointer.handedness >= 0
  }

  /** Takes in the facets of those draws that `covers` allows. */
  *add(outline: Outline, covers: (draw: Draw) => boolean): Steps {
    const { facets, target } = outline
    for (let facet = 0; facet < facets.count; facet++) {
      if (facet % SLICE === SLICE - 1) yield
      const draw = target.drawAt(facets.elements[facet])
      const hasArea = facets.firstSide[facet + 1] - facets.firstSide[facet] >= 3
      if (hasArea && draw && covers(draw) && this.isDrawn(outline, facet, draw))
        this.file({ outline, facet, draw })
    }
  }

  /**
   * Whether `hides` says so of any facet that the spot's line of sight crosses. `rounding` is how far the spot may
   * be off, in world units.
   */
  some(spot: Spot, rounding: number, hides: (draw: Draw, isInFront: boolean) => boolean): boolean {
    const { pointer, normal, corner, toEye, crossing } = this
    const tolerance = Math.max(rounding, ON_SURFACE * pointer.view.pixelSizeAt(spot.depth))
    pointer.towardsEye(spot.point, toEye)
    return this.bins[this.binOf(spot.y, 'y') * BINS + this.binOf(spot.x, 'x')].some((covering) => {
      const { facets, target } = covering.outline
      facets.points.read(facets.from[facets.firstSide[covering.facet]], corner)
      const height = facets.readNormal(covering.facet, normal).dot(corner.sub(spot.point))
      const along = height / normal.dot(toEye)
      const isInFront = along > 0 && Math.abs(height) > tolerance + target.rounding
      if (!Number.isFinite(along) || !hides(covering.draw, isInFront)) return false
      crossing.copy(spot.point).addScaledVector(toEye, along)
      return this.holdsCrossing(covering) && pointer.isInRange(crossing)
    })
  }

  /** Its rim counts too, so that nothing shows through the seam between two facets. */
  private holdsCrossing({ outline: { facets, target }, facet }: Covering): boolean {
    const { corner, side, normal, crossing } = this
    for (let at = facets.firstSide[facet]; at < facets.firstSide[facet + 1]; at++) {
      facets.points.read(facets.from[at], corner)
      const outwards = facets.points.read(facets.to[at], side).sub(corner).cross(normal).normalize()
      if (outwards.dot(corner.subVectors(crossing, corner)) > target.rounding) return false
    }
    return true
  }

  private file(covering: Covering): void {
    const { facets } = covering.outline
    const { view } = this.pointer
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity]
    for (let side = facets.firstSide[covering.facet]; side < facets.firstSide[covering.facet + 1]; side++) {
      const corner = facets.points.read(facets.from[side], this.corner)
      // A facet that reaches behind the eye may show anywhere.
      const margin = view.isPerspective && view.depthOf(corner) <= 0 ? Infinity : 0.01
      const { x, y } = margin < Infinity ? view.project(corner) : corner
      left = Math.min(left, x - margin)
      right = Math.max(right, x + margin)
      bottom = Math.min(bottom, y - margin)
      top = Math.max(top, y + margin)
    }
    for (let row = this.binOf(bottom, 'y'); row <= this.binOf(top, 'y'); row++) {
      for (let column = this.binOf(left, 'x'); column <= this.binOf(right, 'x'); column++)
        this.bins[row * BINS + column].push(covering)
    }
  }

  private binOf(coordinate: number, axis: 'x' | 'y'): number {
    const { centre, reach } = this.pointer
    return MathUtils.clamp(
      Math.floor(((coordinate - centre[axis]) / (reach + 1) + 1) * (BINS / 2)),
      0,
      BINS - 1,
    )
  }
}
