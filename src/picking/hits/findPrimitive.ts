// A GPU has no primitive id to give. It gives one corner of the triangle or segment, and the position before the
// vertex shader. The primitive is the one with that corner which holds that position.
import { Line3, Triangle, Vector3, Vector4, type Line, type LineLoop, type LineSegments } from 'three'
import { isBatched, isLine } from '../../scene/drawn.ts'
import { readValue } from '../../spatial/pose.ts'
import { drawnRange } from '../../spatial/Primitives.ts'
import { memberRange } from '../../spatial/threeInternals.ts'
import { isOnCpu } from '../../spatial/Vertices.ts'
import type { Piece } from '../samples/Piece.ts'
import type { FoundPrimitive } from '../samples/Sample.ts'

/** The elements from `start` up to `end` that name the piece's vertex. */
function elementsAt({ draw, vertex }: Piece, start: number, end: number): number[] {
  const index = draw.geometry.index?.array as Uint32Array | undefined
  if (!index) return vertex >= start && vertex < end ? [vertex] : []
  const found = []
  for (let at = index.indexOf(vertex, start); at >= 0 && at < end; at = index.indexOf(vertex, at + 1))
    found.push(at)
  return found
}

/** The first elements of the drawn triangles that have the piece's vertex at any corner. */
function trianglesAround(piece: Piece): number[] {
  const { draw, ordinal, vertex } = piece
  const { object, geometry, faces, groups, items } = draw
  const { index, drawRange } = geometry
  const has = (element: number): boolean =>
    [0, 1, 2].some((at) => (index?.getX(element + at) ?? element + at) === vertex)
  if (faces) return Array.from(faces, (face) => face * 3).filter(has)
  const ranges = isBatched(object) && items ? [memberRange(object, items[ordinal])] : (groups ?? [drawRange])
  return ranges.flatMap((range) => {
    const start = Math.max(range.start, drawRange.start)
    const end = Math.min(range.start + range.count, drawRange.start + drawRange.count)
    return elementsAt(piece, start, end).map((element) => element - ((element - start) % 3))
  })
}

function cornerAt({ draw: { geometry } }: Piece, element: number, target: Vector3): number {
  const vertex = geometry.index?.getX(element) ?? element
  target.copy(readValue(geometry.attributes.position, vertex, new Vector4()))
  return vertex
}

function findTriangle(piece: Piece, rest: Vector3): FoundPrimitive | undefined {
  const triangle = new Triangle()
  const nearest = new Vector3()
  let found: FoundPrimitive | undefined
  let least = Infinity
  for (const element of trianglesAround(piece)) {
    const [a, b, c] = [triangle.a, triangle.b, triangle.c].map((corner, at) =>
      cornerAt(piece, element + at, corner),
    )
    const barycoord = triangle.getBarycoord(rest, new Vector3())
    const miss = barycoord
      ? triangle.closestPointToPoint(rest, nearest).distanceToSquared(rest)
      : Number.MAX_VALUE
    if (miss < least) [found, least] = [{ element, corners: [a, b, c], barycoord }, miss]
  }
  return found
}

function findSegment(piece: Piece, line: Line, rest: Vector3): FoundPrimitive | undefined {
  const [start, end] = drawnRange(piece.draw.geometry)
  const last = (line as LineLoop).isLineLoop ? end - 1 : end - 2
  const firstElements = elementsAt(piece, start, end).flatMap((element) =>
    (line as LineSegments).isLineSegments
      ? [element - ((element - start) % 2)]
      : [element, element > start ? element - 1 : end - 1],
  )
  const segment = new Line3()
  let found: FoundPrimitive | undefined
  let least = Infinity
  for (const element of firstElements.filter((first) => first <= last)) {
    cornerAt(piece, element, segment.start)
    // The last segment of a loop ends at its first vertex.
    cornerAt(piece, element + 1 < end ? element + 1 : start, segment.end)
    const miss = segment.closestPointToPoint(rest, true, new Vector3()).distanceToSquared(rest) || 0
    if (miss < least) [found, least] = [{ element }, miss]
  }
  return found
}

/** Undefined where the CPU no longer has the vertices that were drawn. */
export function findPrimitive(piece: Piece, rest: Vector3): FoundPrimitive | undefined {
  const { object, geometry, kind } = piece.draw
  // For an object that is one unit, the GPU gives the instance in place of a position.
  if (kind.shape === 'fat line') return { element: Math.round(rest.x) }
  const { index, attributes } = geometry
  if (object.geometry !== geometry || !isOnCpu(attributes.position) || (index && !isOnCpu(index)))
    return undefined
  return isLine(object) ? findSegment(piece, object, rest) : findTriangle(piece, rest)
}
