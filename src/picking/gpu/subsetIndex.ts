import type { BufferAttribute, BufferGeometry, LineSegments } from 'three'
import { isLine } from '../../scene/drawn.ts'
import { drawnRange } from '../../spatial/Primitives.ts'
import type { Draw } from '../candidates/Draw.ts'

/** The element that takes an element's place, so that each primitive's first corner comes last. */
function turnedElement({ object, geometry }: Draw): (element: number) => number {
  const [start, end] = drawnRange(geometry)
  if (isLine(object) && !(object as LineSegments).isLineSegments)
    return (element) => start + end - 1 - element
  const corners = isLine(object) ? 2 : 3
  return (element) => {
    const corner = (element - start) % corners
    return element - corner + ((corner + 1) % corners)
  }
}

/**
 * The fields that make a geometry draw just the draw's faces; undefined where its own will do. `turnCorners` is for a
 * GPU that takes flat values from a primitive's last corner. `reserve` gives an index of at least that length.
 */
export function subsetIndex(
  draw: Draw,
  turnCorners: boolean,
  reserve: (count: number) => BufferAttribute,
): Pick<BufferGeometry, 'index' | 'drawRange'> | undefined {
  const { geometry, faces } = draw
  if (!faces && !turnCorners) return undefined
  const [start, end] = faces ? [0, faces.length * 3] : drawnRange(geometry)
  const turn = turnCorners ? turnedElement(draw) : (element: number): number => element
  const index = reserve(end)
  for (let at = start; at < end; at++) {
    const element = turn(faces ? faces[Math.floor(at / 3)] * 3 + (at % 3) : at)
    index.array[at] = geometry.index ? geometry.index.getX(element) : element
  }
  return { index, drawRange: { start, count: end - start } }
}
