import type { Steps } from '../../tasks/steps.ts'
import { sizeOf, wholeOf, type TerrainRectangle } from '../ground/rectangle.ts'
import { histogramFilter, type IdMap } from './histogramFilter.ts'

/**
 * Four numbers for each texel of `area`: the strongest other biome in its box and its share in 255ths, then the same for the
 * next strongest. The texel's own biome has the rest.
 */
export function* findBorders(
  map: IdMap,
  radius: number,
  area: TerrainRectangle = wholeOf(map),
): Steps<Uint16Array<ArrayBuffer>> {
  const borders = new Uint16Array(sizeOf(area) * 4)
  let at = -4
  // A rank is a 15-bit count above an id, so that choosing needs no branch: branches would cost as much as the
  // whole filter. Past radius 90 the count loses low bits, which only decide near ties.
  const lostBits = Math.max(17 - Math.clz32((2 * radius + 1) ** 2), 0)
  yield* histogramFilter(
    map,
    radius,
    (texel, { ids, size, counts }) => {
      at += 4
      if (size === 1) return
      const own = map.data[texel]
      const owned = counts[own]
      counts[own] = -1
      let best = (-1 << 16) | own
      let runnerUp = best
      for (let i = 0; i < size; i++) {
        const id = ids[i]
        const rank = ((counts[id] >> lostBits) << 16) | id
        runnerUp = Math.max(runnerUp, Math.min(rank, best))
        best = Math.max(best, rank)
      }
      counts[own] = owned
      const first = best & 0xffff
      const second = runnerUp & 0xffff
      const most = counts[first]
      const next = second === own ? 0 : counts[second]
      const scale = 255 / (owned + most + next)
      borders[at] = first
      borders[at + 1] = most * scale
      borders[at + 2] = second
      borders[at + 3] = next * scale
    },
    area,
  )
  return borders
}
