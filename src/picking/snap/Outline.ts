import { Line3, Vector3 } from 'three'
import type { Planes } from '../../spatial/Planes.ts'
import type { Steps } from '../../tasks/steps.ts'
import { Facets } from '../shape/Facets.ts'
import { SLIVER_WIDTH } from '../shape/TriangleReader.ts'
import { clipCorners } from './clipCorners.ts'
import type { Target } from './Target.ts'

/** Primitives, or sides, that are read between pauses. */
const SLICE = 2048

/** A crease, a boundary, a cut or a line segment, between two of an outline's points. */
export interface Edge {
  ends: [number, number]
  /** For a mesh: the facets that meet at it. */
  facets: number[]
  /** A primitive that it belongs to. */
  element: number
}

/**
 * The edges of one target within a volume. What is clipped away is left out first, so a cut is a boundary like any
 * other. Outside the volume some neighbours are missing, so what it says of points there is not to be trusted.
 */
export class Outline {
  readonly target: Target
  readonly facets: Facets
  readonly edges: Edge[] = []
  private readonly volume: Planes
  private readonly edgesByPoint = new Map<number, Edge[]>()

  private constructor(target: Target, volume: Planes, primitives: number) {
    this.target = target
    this.volume = volume
    this.facets = new Facets(target.rounding, primitives)
  }

  /** `elements` are all the primitives that touch the volume. */
  static *read(target: Target, volume: Planes, elements: Uint32Array, leastCosine: number): Steps<Outline> {
    const outline = new Outline(target, volume, elements.length)
    const slivers = target.triangles.sliverCount
    for (let start = 0; start < elements.length; start += SLICE) {
      outline.addPrimitives(elements.subarray(start, start + SLICE))
      yield
    }
    if (target.triangles.sliverCount > slivers)
      return yield* Outline.read(target, volume, elements, leastCosine)
    const sides = outline.facets.sideCount
    for (let start = 0; start < sides; start += SLICE) {
      outline.findEdges(start, Math.min(start + SLICE, sides), leastCosine)
      yield
    }
    return outline
  }

  pointAt(point: number): Vector3 {
    return this.facets.points.read(point, new Vector3())
  }

  lineOf({ ends: [from, to] }: Edge): Line3 {
    return new Line3(this.pointAt(from), this.pointAt(to))
  }

  /** Whether all that meets at the point has been read. */
  knows(point: number): boolean {
    const { x, y, z } = this.pointAt(point)
    return this.volume.touchesSphere(x, y, z, 0)
  }

  /** The edge that goes straight on from this one at one of its ends. Undefined at a corner. */
  straightOn(edge: Edge, point: number): Edge | undefined {
    const meeting = this.edgesByPoint.get(point)
    if (meeting?.length !== 2) return undefined
    const [before, after] = meeting.map((each) => this.pointAt(otherEnd(each, point)))
    const position = this.pointAt(point)
    const aside = new Line3(before, after)
      .closestPointToPoint(position, true, new Vector3())
      .distanceTo(position)
    return aside <= SLIVER_WIDTH * this.target.rounding ? meeting.find((each) => each !== edge) : undefined
  }

  private addPrimitives(elements: Uint32Array): void {
    const { target, facets } = this
    const { shape, triangles, rounding } = target
    const add = (piece: Vector3[], element: number): void =>
      shape.corners === 3
        ? facets.add(piece, triangles.normal, element, shape.featureAt(element))
        : this.addSegment(piece, element)
    shape.catchUp()
    for (const element of elements) {
      const clippers = target.clippersAt(element)
      if (!clippers) continue
      const corners =
        shape.corners === 3
          ? triangles.read(element)
          : [0, 1].map((end) => shape.readCorner(element, end, new Vector3()))
      if (!corners) continue
      if (clippers.length === 0) add(corners, element)
      else for (const piece of clipCorners(corners, clippers, rounding)) add(piece, element)
    }
  }

  private addSegment([start, end]: Vector3[], element: number): void {
    if (!Number.isFinite(start.distanceToSquared(end))) return
    const { points } = this.facets
    const [from, to] = [points.numberOf(start), points.numberOf(end)]
    const isRepeated = this.edgesByPoint.get(from)?.some((edge) => otherEnd(edge, from) === to)
    if (from !== to && !isRepeated) this.addEdge({ ends: [from, to], facets: [], element })
  }

  private findEdges(start: number, end: number, leastCosine: number): void {
    const { facets } = this
    for (let side = start; side < end; side++) {
      if (facets.lastAlong(side) !== side || this.isSmoothAt(side, leastCosine)) continue
      const meeting = []
      for (let other = side; other >= 0; other = facets.earlierAlong(other))
        meeting.push(facets.facetOf[other])
      this.addEdge({
        ends: [facets.from[side], facets.to[side]],
        facets: meeting,
        element: facets.elements[meeting[0]],
      })
    }
  }

  /** The surface goes on across the side. Facets that lie on it a second time, as a back face may, change nothing. */
  private isSmoothAt(side: number, leastCosine: number): boolean {
    const { facets } = this
    let goesOn = false
    for (let other = facets.earlierAlong(side); other >= 0; other = facets.earlierAlong(other)) {
      const cosine = facets.cosineAcross(side, other)
      if (!(Math.abs(cosine) >= leastCosine)) return false
      goesOn ||= cosine >= leastCosine
    }
    return goesOn
  }

  private addEdge(edge: Edge): void {
    this.edges.push(edge)
    for (const point of edge.ends)
      if (!this.edgesByPoint.get(point)?.push(edge)) this.edgesByPoint.set(point, [edge])
  }
}

export function otherEnd({ ends: [from, to] }: Edge, point: number): number {
  return point === from ? to : from
}
