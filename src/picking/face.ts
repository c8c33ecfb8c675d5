// WebGL2 has no primitive id. The GPU gives one corner of the triangle and the position before the vertex
// shader, and the triangle is the one with that corner which holds that position.
import { Triangle, Vector3, Vector4 } from 'three'
import { readValue } from '../spatial/pose.ts'
import { memberRange } from '../spatial/threeInternals.ts'
import type { Piece } from './draw.ts'
import { isBatched } from './kinds.ts'

export interface FoundFace {
  /** Its first entry in the index or, with no index, its first vertex. */
  element: number
  corners: [number, number, number]
  /** Null where the corners coincide until a shader moves them. */
  barycoord: Vector3 | null
}

/** The first elements of the drawn triangles that have the piece's vertex at any corner. */
function trianglesAround({ draw, ordinal, vertex }: Piece): number[] {
  const { object, geometry, faces, groups, items } = draw
  const { index, drawRange } = geometry
  const has = (element: number): boolean =>
    [0, 1, 2].some((at) => (index?.getX(element + at) ?? element + at) === vertex)
  if (faces) return Array.from(faces, (face) => face * 3).filter(has)
  const ranges = isBatched(object) && items ? [memberRange(object, items[ordinal])] : (groups ?? [drawRange])
  return ranges.flatMap((range) => {
    const start = Math.max(range.start, drawRange.start)
    const end = Math.min(range.start + range.count, drawRange.start + drawRange.count)
    const first = (element: number): number => element - ((element - start) % 3)
    if (!index) return vertex >= start && vertex < end ? first(vertex) : []
    const found = []
    const array = index.array as Uint32Array
    for (let at = array.indexOf(vertex, start); at >= 0 && at < end; at = array.indexOf(vertex, at + 1))
      found.push(first(at))
    return found
  })
}

export function findFace(piece: Piece, rest: Vector3): FoundFace | undefined {
  const { index, attributes } = piece.draw.geometry
  const { position } = attributes
  if (!position?.array || (index && !index.array)) return undefined
  const triangle = new Triangle()
  const nearest = new Vector3()
  const value = new Vector4()
  let [found, least] = [undefined as FoundFace | undefined, Infinity]
  for (const element of trianglesAround(piece)) {
    const corners = [0, 1, 2].map((at) => index?.getX(element + at) ?? element + at) as FoundFace['corners']
    ;[triangle.a, triangle.b, triangle.c].forEach((corner, at) =>
      corner.copy(readValue(position, corners[at], value)),
    )
    const barycoord = triangle.getBarycoord(rest, new Vector3())
    const miss = barycoord
      ? triangle.closestPointToPoint(rest, nearest).distanceToSquared(rest)
      : Number.MAX_VALUE
    if (miss < least) [found, least] = [{ element, corners, barycoord }, miss]
  }
  return found
}
