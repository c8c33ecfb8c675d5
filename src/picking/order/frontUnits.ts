// The order of hits, and how much of it is certain while the search goes on.
import { LessDepth } from 'three'
import { isThin } from '../../scene/kinds/kindOf.ts'
import { askedOrder, isOpaque } from '../candidates/rankDraws.ts'
import { itemOf, keyOf } from '../samples/Piece.ts'
import type { Place, Sample } from '../samples/Sample.ts'

/** Where the ordinal is an instance's own id, it says nothing about when that was drawn. */
const turnOf = (sample: Sample): number => (sample.draw.instanceIds ? itemOf(sample) : sample.ordinal)
const tested = ({ depth, offset }: Sample): number => depth + offset
const drawnEarlier = (a: Sample, b: Sample): number =>
  a.draw.rank - b.draw.rank || turnOf(a) - turnOf(b) || a.vertex - b.vertex

/** At equal depth the last drawn shows, unless its depth test is strict. */
function orderTies(tied: Sample[]): Sample[] {
  const [over, under]: Sample[][] = [[], []]
  for (const sample of tied.sort(drawnEarlier)) {
    const loses =
      sample.draw.material.depthFunc === LessDepth && over.some(({ draw }) => draw.material.depthWrite)
    ;(loses ? under : over).push(sample)
  }
  return [...over.reverse(), ...under]
}

/** Whether `later` is painted over something that was drawn with no depth test, or may be. */
const follows = (later: Sample, overlay: Sample): boolean => drawnEarlier(later, overlay) > 0

function covers(later: Sample, overlay: Sample): boolean {
  if (later.onTop) return true
  const { depthTest, depthWrite } = overlay.draw.material
  const failsDepthTest = (overlay.writesDepth ?? (depthTest && depthWrite)) && tested(later) > tested(overlay)
  return !failsDepthTest && (isOpaque(later.draw) || askedOrder(later.draw, overlay.draw) > 0)
}

/** Samples at one distance from the picked pixel, as they would show if each in turn were taken away. */
function orderByDepth(samples: Sample[]): Sample[] {
  const sorted = samples.filter(({ onTop }) => !onTop).sort((a, b) => tested(a) - tested(b))
  const ordered: Sample[] = []
  for (let first = 0, end = 1; first < sorted.length; first = end++) {
    const front = sorted[first]
    while (
      end < sorted.length &&
      tested(sorted[end]) - tested(front) <= Math.min(front.slack, sorted[end].slack)
    )
      end++
    for (const sample of orderTies(sorted.slice(first, end))) ordered.push(sample)
  }
  // A backdrop has no depth test either, but what is drawn after it covers it.
  for (const overlay of samples.filter(({ onTop }) => onTop).sort(drawnEarlier)) {
    let place = 0
    for (let at = 0; at < ordered.length && follows(ordered[at], overlay); at++) {
      if (covers(ordered[at], overlay)) place = at + 1
    }
    ordered.splice(place, 0, overlay)
  }
  return ordered
}

/** A line or point in front of the first direct hit, or lying on it as the edge of a face does. */
function leads(sample: Sample, direct: Sample | undefined): boolean {
  if (!direct || !isThin(sample.draw.object, sample.draw.material)) return false
  if (sample === direct || sample.onTop) return true
  if (direct.onTop) return false
  if (sample.depth <= direct.depth + direct.slack) return true
  const { depthAt } = direct
  if (!depthAt) return false
  const surface = depthAt(sample.x, sample.y)
  const step =
    Math.abs(depthAt(sample.x + 1, sample.y) - surface) + Math.abs(depthAt(sample.x, sample.y + 1) - surface)
  return Math.abs(sample.depth - surface) <= step
}

function orderSamples(samples: Sample[]): Sample[] {
  const rings = new Map<number, Sample[]>()
  for (const sample of samples) {
    if (!rings.get(sample.pixelDistance)?.push(sample)) rings.set(sample.pixelDistance, [sample])
  }
  const ordered = [...rings].sort(([a], [b]) => a - b).flatMap(([, ring]) => orderByDepth(ring))
  if (rings.size < 2 || !rings.has(0)) return ordered
  const leaders = new Set(ordered.filter((sample) => leads(sample, ordered[0])))
  return [...leaders, ...ordered.filter((sample) => !leaders.has(sample))]
}

function precedes({ pixelDistance, depth, onTop }: Sample, frontier: Place): boolean {
  if (pixelDistance !== frontier.pixelDistance) return pixelDistance < frontier.pixelDistance
  return !frontier.onTop && (onTop || depth <= frontier.depth)
}

/**
 * The first `depth` units, each at its best sample, as far as no unfound unit could come before them.
 * Whatever is unfound lies behind `frontier`.
 * `thinMayHide` says that an unfound unit could be a line or a point within the radius, which would lead.
 */
export function frontUnits(
  samples: Sample[],
  depth: number,
  frontier?: Place,
  thinMayHide = false,
): Sample[] {
  const ordered = orderSamples(samples)
  const direct = ordered.find(({ pixelDistance }) => pixelDistance === 0)
  const units = new Map<string, Sample>()
  for (const sample of ordered) {
    if (units.size === depth) break
    if (frontier && !(precedes(sample, frontier) && (!thinMayHide || !direct || leads(sample, direct)))) break
    const key = keyOf(sample)
    if (!units.has(key)) units.set(key, sample)
  }
  return [...units.values()]
}
