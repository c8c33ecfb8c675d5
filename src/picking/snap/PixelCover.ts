import type { Vector3 } from 'three'
import { isPoints } from '../../scene/drawn.ts'
import { isMorphed, isSkinned, type Drawable } from '../../spatial/pose.ts'
import { runNow, type Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'
import type { PassReport } from '../PickBackend.ts'
import { Numbering } from '../samples/Numbering.ts'
import { idsOf, itemOf } from '../samples/Piece.ts'
import { planTile } from '../samples/planTile.ts'
import type { Sample } from '../samples/Sample.ts'
import type { PieceFilter, SearchQuery } from '../search/runSearch.ts'
import type { Aim } from '../view/Aim.ts'
import { intersect } from '../view/PixelRect.ts'
import type { Pointer, Spot } from './Pointer.ts'
import type { Target } from './Target.ts'

/** Drawing-buffer pixels. A sharp corner covers no pixel's centre, so its surface is looked for this far around. */
export const NEIGHBOURHOOD = 2
/** Units are dealt to slots by chance, so as many are planned for as a default pick wants. */
const PLANNED_DEPTH = 10

type SamplesAt = (x: number, y: number) => Sample[]

/** Tells what is drawn at a spot by drawing it, and so only to within a pixel. For what the geometry cannot tell. */
export class PixelCover {
  readonly reports: PassReport[] = []
  private readonly pointer: Pointer
  private readonly aim: Aim
  private readonly accepts: PieceFilter
  private readonly pixels = new Map<number, Sample[]>()
  private lookUp: SamplesAt = () => []

  /** What `accepts` refuses counts as not drawn. */
  constructor(pointer: Pointer, aim: Aim, accepts: PieceFilter) {
    this.accepts = accepts
    this.pointer = pointer
    this.aim = aim
  }

  *draw({ view, backend, engine, blocking, facts }: SearchQuery, draws: Draw[]): Steps {
    if (!draws.some(({ pickable }) => pickable)) return
    const { aim } = this
    const numbering = new Numbering(draws, false)
    const tile = planTile(numbering, PLANNED_DEPTH, aim.window.width, aim.window.height)
    const passes = Math.min(tile.passes, backend.mostPasses(tile))
    const pass = { numbering, view, blocking, hasStencil: facts.hasStencil, tile, passes, aim }
    if (engine === 'cpu') {
      // The CPU never waits, so it draws only the pixels that are asked for.
      this.lookUp = (x, y) => {
        const pixel = { view, x, y, radius: 0, window: { x, y, width: 1, height: 1 } }
        return runNow(backend.sampleWindow({ ...pass, aim: pixel })).samples
      }
      return
    }
    const seen = yield* backend.sampleWindow(pass)
    this.reports.push(seen)
    this.lookUp = seen.samplesAt ?? this.lookUp
  }

  /** Whether `hides` says so of anything that is drawn in the spot's pixel. */
  some(spot: Spot, hides: (draw: Draw, isInFront: boolean) => boolean): boolean {
    const pixelSize = this.pointer.view.pixelSizeAt(spot.depth)
    return this.samplesAt(Math.floor(spot.x), Math.floor(spot.y)).some((sample) =>
      hides(sample.draw, sample.depth < spot.depth && this.gapTo(sample, spot) > pixelSize),
    )
  }

  /** Whether the target is drawn at the spot, and not cut away or moved by its shaders. */
  showsSurface(spot: Spot, { shape, item }: Target): boolean {
    const object = shape.object as Drawable
    const tolerance = NEIGHBOURHOOD * this.pointer.view.pixelSizeAt(spot.depth)
    const isPosed = isSkinned(object) || isMorphed(object)
    const isUnmoved = (sample: Sample): boolean =>
      isPosed ||
      !sample.rest ||
      sample.rest.clone().applyMatrix4(shape.toWorld).distanceTo(this.pointOf(sample)) <= tolerance
    return this.around(spot, (samples) =>
      samples.some((sample) => {
        if (sample.draw.object !== object || itemOf(sample) !== item) return false
        return (!sample.normal || this.gapTo(sample, spot) <= tolerance) && isUnmoved(sample)
      }),
    )
  }

  /** Whether a point of a cloud shows in some pixel near its centre, where `hides` says so of no nearer point. */
  showsPoint(spot: Spot, { shape }: Target, element: number, hides: (draw: Draw) => boolean): boolean {
    const tolerance = this.pointer.view.pixelSizeAt(spot.depth)
    const isOwn = (sample: Sample): boolean =>
      sample.draw.object === shape.object &&
      idsOf(sample).index === shape.vertexAt(element) &&
      Math.abs(sample.depth - spot.depth) <= tolerance + sample.slack
    const isInFront = ({ draw, depth }: Sample): boolean =>
      isPoints(draw.object) && depth < spot.depth - tolerance && hides(draw)
    return this.around(spot, (samples) => samples.some(isOwn) && !samples.some(isInFront))
  }

  private around({ x, y }: Spot, holds: (samples: Sample[]) => boolean): boolean {
    // Its own pixel comes first, since that nearly always settles it.
    for (const up of [0, -1, 1, -NEIGHBOURHOOD, NEIGHBOURHOOD]) {
      for (const across of [0, -1, 1, -NEIGHBOURHOOD, NEIGHBOURHOOD])
        if (holds(this.samplesAt(Math.floor(x) + across, Math.floor(y) + up))) return true
    }
    return false
  }

  private samplesAt(x: number, y: number): Sample[] {
    const { window } = this.aim
    const { width, height } = intersect({ x, y, width: 1, height: 1 }, window)
    if (width * height === 0) return []
    const pixel = (y - window.y) * window.width + x - window.x
    const samples =
      this.pixels.get(pixel) ?? this.lookUp(x, y).filter((sample) => this.accepts?.(sample) ?? true)
    this.pixels.set(pixel, samples)
    return samples
  }

  private pointOf({ x, y, depth }: Sample): Vector3 {
    const { view } = this.pointer
    return view.viewPoint(x, y, depth).applyMatrix4(view.toWorld)
  }

  /** How far the spot is from the sample's surface. */
  private gapTo(sample: Sample, { point }: Spot): number {
    const { view } = this.pointer
    const between = point
      .clone()
      .applyMatrix4(view.toView)
      .sub(view.viewPoint(sample.x, sample.y, sample.depth))
    return Math.abs(sample.normal?.dot(between) ?? between.z) - sample.slack
  }
}
