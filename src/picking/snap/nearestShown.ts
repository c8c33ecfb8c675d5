import { MathUtils } from 'three'
import type { Pointer, Spot, Stretch } from './Pointer.ts'

/** Drawing-buffer pixels between the places of an edge that are tried. */
const STEP = 0.5
/** Halvings of a step, to find where an edge comes out from behind something. */
const HALVINGS = 10
/** A covered edge may end at a corner that shows, so it is judged this many pixels away from its ends. */
const END_MARGIN = 0.25

/** The spot of an edge that is nearest to the pointer, among those that show. */
export function nearestShown(
  pointer: Pointer,
  stretch: Stretch,
  shows: (spot: Spot) => boolean,
): Spot | undefined {
  const { first, last, nearest } = stretch
  const margin = Math.min(END_MARGIN, (last - first) / 2)
  const spotAt = (place: number): Spot | undefined => pointer.locate(stretch.pointAt(place))
  const showsAt = (place: number): boolean => {
    const spot = spotAt(MathUtils.clamp(place, first + margin, last - margin))
    return !!spot && shows(spot)
  }

  /** Walks from the nearest place to one end, and gives the first place that shows. */
  function walkTo(end: number): number | undefined {
    for (let covered = nearest; covered !== end;) {
      let shown = covered + MathUtils.clamp(end - covered, -STEP, STEP)
      if (Math.abs(end - shown) < 1e-9) shown = end
      if (!showsAt(shown)) {
        covered = shown
        continue
      }
      for (let halving = 0; halving < HALVINGS; halving++) {
        const between = (covered + shown) / 2
        if (showsAt(between)) shown = between
        else covered = between
      }
      return shown
    }
    return undefined
  }

  if (showsAt(nearest)) return spotAt(nearest)
  const [place] = [walkTo(first), walkTo(last)]
    .filter((found) => found !== undefined)
    .sort((a, b) => Math.abs(a - nearest) - Math.abs(b - nearest))
  return place === undefined ? undefined : spotAt(place)
}
