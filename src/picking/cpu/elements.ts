// Which primitives of a draw may reach a window.
import { isBatched } from '../../scene/drawn.ts'
import type { Planes } from '../../spatial/Planes.ts'
import type { Drawable } from '../../spatial/pose.ts'
import { drawnRange, memberPrimitives, primitivesOf } from '../../spatial/Primitives.ts'
import { batchMembers, memberRange } from '../../spatial/threeInternals.ts'
import type { Vertices } from '../../spatial/Vertices.ts'
import type { Deadline } from '../../tasks/Deadline.ts'
import type { Draw } from '../candidates/Draw.ts'

/** The stretches of elements that the draw's calls cover, each as its first and the one after its last. */
export function drawnRanges({ geometry, groups }: Draw): [number, number][] {
  const [start, end] = drawnRange(geometry)
  if (!groups) return [[start, end]]
  return groups.map((group) => [Math.max(start, group.start), Math.min(end, group.start + group.count)])
}

/** The first element of each triangle or segment of one item that may touch `planes`, in the item's space. */
export function touchedElements(
  draw: Draw,
  item: number,
  vertices: Vertices,
  planes: Planes,
  deadline: Deadline | undefined,
): number[] {
  const { object, geometry, faces } = draw
  if (faces) return Array.from(faces, (face) => face * 3)
  if (isBatched(object)) {
    const range = memberRange(object, item)
    const triangles = memberPrimitives(geometry, vertices, batchMembers(object)[item].geometryIndex, range)
    return Array.from(triangles.touched(planes, 0, deadline), (face) => range.start + face * 3)
  }
  const [, geometryEnd] = drawnRange(geometry)
  const touchedFrom = new Map<number, number[]>()
  return drawnRanges(draw).flatMap(([start, end]) => {
    // One index serves all ranges that line up with the same primitives.
    const primitives = primitivesOf(object as Drawable, vertices, start, geometryEnd)
    const { origin, step, corners } = primitives
    const touched =
      touchedFrom.get(origin) ??
      Array.from(primitives.touched(planes, 0, deadline), (at) => origin + at * step)
    touchedFrom.set(origin, touched)
    return touched.filter((element) => element >= start && element + corners <= end)
  })
}
