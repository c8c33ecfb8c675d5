import { nearestTurn } from '../geo/Projection.ts'
import { boxOf, type Box } from './paths.ts'
import { BENDS, fitsDegrees, gridOver, placementOn, placePaths, sharesOf, type Site } from './placement.ts'

/** Where an image lies on a terrain: a grid of knots, between which its coordinates are interpolated. */
export interface Warp {
  /** In local x and z. */
  area: Box
  intervals: number
  /** Four numbers for each knot, row by row. The first two run from 0 at the image's top left to 1. */
  texels: number[]
}

const WHOLE = [0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0]

/** Covers the whole terrain, with coordinates past 0 and 1 outside `edges`, which are local. */
export function extendImage(edges: Box, { box }: Site): Warp {
  const texels = gridOver(box, 1).flatMap((knot) => [...sharesOf(edges, ...knot), 0, 0])
  return { area: box, intervals: 1, texels }
}

/** Undefined if the image misses the terrain. */
export function warpImage(bounds: readonly number[] | undefined, site: Site): Warp | undefined {
  if (!bounds) return { area: site.box, intervals: 1, texels: WHOLE }
  const placement = placementOn(site, fitsDegrees(boxOf(bounds)))
  const crossesDateLine = placement.isAngular && bounds[2] < bounds[0]
  const box = boxOf(crossesDateLine ? bounds.with(2, bounds[2] + 360) : bounds)
  const [west, low, east, high] = box
  const outline = [west, low, east, low, east, high, west, high, west, low]
  const parts = placePaths([{ kind: 'ring', points: outline, box, feature: 0 }], placement, site.box)
  const area = boxOf(parts.flatMap((part) => part.box))
  if (!(area[0] < area[2] && area[1] < area[3])) return undefined

  // Local z runs south, and every other y runs north.
  const [top, bottom] = site.geo ? [high, low] : [low, high]
  const intervals = placement.isAngular ? BENDS : 1
  const texels = gridOver(area, intervals).flatMap((knot) => {
    const [x, y] = placement.fromLocal(...knot) ?? [west, top]
    const turned = placement.isAngular ? nearestTurn(x, (west + east) / 2) : x
    return [(turned - west) / (east - west), (y - top) / (bottom - top), 0, 0]
  })
  return { area, intervals, texels }
}
