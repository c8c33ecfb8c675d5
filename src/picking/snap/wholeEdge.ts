// A straight edge may be made of many triangles' sides, and its ends may lie far from the pointer.
import { Line3, Ray, Vector3 } from 'three'
import { Planes } from '../../spatial/Planes.ts'
import type { Steps } from '../../tasks/steps.ts'
import { otherEnd, Outline, type Edge } from './Outline.ts'

/** The radius of the tube in which an edge is followed, in multiples of its target's rounding. */
const TUBE_RADIUS = 256
/** A short piece tells its direction only roughly, so the edge may leave the tube, and need another. */
const MOST_TUBES = 4
/** In roundings: how far apart two outlines may put one point, since each keeps the first position that it reads. */
const SAME_POINT = 4

/** Edges of an outline that go straight on from each other. */
export interface WholeEdge {
  line: Line3
  outline: Outline
  pieces: Edge[]
  /** Whether both ends are corners, rather than places where the outline's knowledge ends. */
  isComplete: boolean
}

function follow(outline: Outline, start: Edge): WholeEdge {
  const pieces = new Set([start])
  let isComplete = true
  const [from, to] = start.ends.map((point) => {
    for (let edge = start; outline.knows(point); point = otherEnd(edge, point)) {
      const next = outline.straightOn(edge, point)
      if (!next || pieces.has(next)) return outline.pointAt(point)
      pieces.add((edge = next))
    }
    isComplete = false
    return outline.pointAt(point)
  })
  return { line: new Line3(from, to), outline, pieces: [...pieces], isComplete }
}

function distanceToLine(line: Line3, point: Vector3): number {
  return line.closestPointToPoint(point, true, new Vector3()).distanceTo(point)
}

export function nearestEdge(outline: Outline, edges: Edge[], point: Vector3): Edge | undefined {
  let [nearest, least]: [Edge | undefined, number] = [undefined, Infinity]
  for (const edge of edges) {
    const distance = distanceToLine(outline.lineOf(edge), point)
    if (distance < least) [nearest, least] = [edge, distance]
  }
  return nearest
}

/** The edge that another outline has as `line`. It goes by both ends, since a longer edge may lie along that one. */
function findSame(outline: Outline, edges: Edge[], { start, end }: Line3): Edge | undefined {
  const isEnd = (point: Vector3): boolean =>
    Math.min(point.distanceTo(start), point.distanceTo(end)) <= SAME_POINT * outline.target.rounding
  return edges.find(({ ends }) => ends.every((point) => isEnd(outline.pointAt(point))))
}

export function hasPiece({ line, outline, pieces }: WholeEdge, piece: Line3): boolean {
  const isAlong = distanceToLine(line, piece.start) <= TUBE_RADIUS * outline.target.rounding
  return isAlong && findSame(outline, pieces, piece) !== undefined
}

/** The straight edge that `piece` is part of, from corner to corner. */
export function* findWholeEdge(outline: Outline, piece: Edge, leastCosine: number): Steps<WholeEdge> {
  const { target } = outline
  const line = outline.lineOf(piece)
  const centre = line.getCenter(new Vector3())
  let whole = follow(outline, piece)
  for (let tubes = 0; tubes < MOST_TUBES && !whole.isComplete; tubes++) {
    const axis = new Ray(centre, whole.line.delta(new Vector3()).normalize())
    const tube = new Planes().setFromRay(axis, TUBE_RADIUS * target.rounding)
    // With no plane at the back, it is endless both ways.
    tube.set(4, 0, 0, 0, 0, 0)
    target.shape.catchUp()
    const elements = yield* target.shape.elementsIn(tube)
    const along = yield* Outline.read(target, tube, elements, leastCosine)
    const same = findSame(along, along.edges, line)
    if (!same) break
    whole = follow(along, same)
  }
  return whole
}
