import { MathUtils, type Vector3 } from 'three'
import { check } from '../../units/PickError.ts'
import { Welder } from './Welder.ts'
import { withRoom } from './withRoom.ts'

/** Added to a crease angle, in radians, so that rounding makes no crease of a flat face or of that very angle. */
const ANGLE_ROUNDING = 1e-4
const NONE = -1

/** The least cosine of the bend between two facets of one smooth surface. */
export function readCreaseAngle(creaseAngle: number): number {
  const isAngle = typeof creaseAngle === 'number' && creaseAngle >= 0 && creaseAngle <= 180
  check('creaseAngle', creaseAngle, isAngle, 'a number of degrees from 0 to 180')
  return Math.cos(Math.min(creaseAngle * MathUtils.DEG2RAD + ANGLE_ROUNDING, Math.PI))
}

/**
 * Some part of a surface, and how it hangs together. A _facet_ is a triangle, or a convex piece of one. Its _sides_
 * run round it from point to point, and sides with the same two points lie along one edge. All three are numbered
 * from 0. Points are told apart by position, so it makes no difference whether the geometry shares its vertices.
 */
export class Facets {
  readonly points: Welder
  count = 0
  sideCount = 0
  /** By facet: the triangle that it comes from. */
  elements: Int32Array
  /** By facet, and one more: its sides run up to the next one's first. */
  firstSide: Int32Array
  /** By side. */
  from: Int32Array
  to: Int32Array
  facetOf: Int32Array
  private normals: Float64Array
  private features: Float64Array
  /** Each side is listed under its later point, which keeps the list at the hub of a fan short. */
  private latestSide: Int32Array
  private earlierSide: Int32Array

  /** It makes room for so many `expected` triangles at once, and grows beyond that. */
  constructor(rounding: number, expected = 1) {
    this.points = new Welder(rounding, expected)
    this.elements = new Int32Array(expected)
    this.firstSide = new Int32Array(expected + 1)
    this.normals = new Float64Array(3 * expected)
    this.features = new Float64Array(expected)
    this.from = new Int32Array(3 * expected)
    this.to = new Int32Array(3 * expected)
    this.facetOf = new Int32Array(3 * expected)
    this.earlierSide = new Int32Array(3 * expected)
    this.latestSide = new Int32Array(3 * expected)
  }

  add(corners: readonly Vector3[], normal: Vector3, element: number, feature: number): void {
    const { points, count: facet } = this
    if (facet === this.elements.length || this.sideCount + corners.length > this.from.length)
      this.grow(corners.length)
    this.latestSide = withRoom(this.latestSide, points.count + corners.length)
    for (let fresh = points.count; fresh < points.count + corners.length; fresh++)
      this.latestSide[fresh] = NONE
    const first = points.numberOf(corners[0])
    for (let at = 1, from = first; at <= corners.length; at++) {
      const to = at < corners.length ? points.numberOf(corners[at]) : first
      if (to !== from) this.addSide(from, to)
      from = to
    }
    this.firstSide[facet + 1] = this.sideCount
    normal.toArray(this.normals, 3 * facet)
    this.features[facet] = feature
    this.elements[facet] = element
    this.count++
  }

  readNormal(facet: number, target: Vector3): Vector3 {
    return target.fromArray(this.normals, facet * 3)
  }

  /** The last side that was added along the same edge as this one. */
  lastAlong(side: number): number {
    return this.findAlong(side, this.latestSide[Math.max(this.from[side], this.to[side])])
  }

  /** The side along the same edge that was added before this one, or -1. */
  earlierAlong(side: number): number {
    return this.findAlong(side, this.earlierSide[side])
  }

  /**
   * The cosine of the bend between the facets of two sides along one edge, whichever way each is wound: 1 where one
   * goes straight on from the other, and -1 where it folds back on it. NaN where they are of different features.
   */
  cosineAcross(side: number, other: number): number {
    const { normals, features } = this
    const [facet, otherFacet] = [this.facetOf[side], this.facetOf[other]]
    if (features[facet] !== features[otherFacet]) return NaN
    let cosine = 0
    for (let axis = 0; axis < 3; axis++) cosine += normals[facet * 3 + axis] * normals[otherFacet * 3 + axis]
    return MathUtils.clamp(this.from[side] === this.to[other] ? cosine : -cosine, -1, 1)
  }

  private grow(moreSides: number): void {
    const [facets, sides] = [this.count + 1, this.sideCount + moreSides]
    this.elements = withRoom(this.elements, facets)
    this.firstSide = withRoom(this.firstSide, this.elements.length + 1)
    this.normals = withRoom(this.normals, 3 * facets)
    this.features = withRoom(this.features, facets)
    this.from = withRoom(this.from, sides)
    this.to = withRoom(this.to, sides)
    this.facetOf = withRoom(this.facetOf, sides)
    this.earlierSide = withRoom(this.earlierSide, sides)
  }

  private addSide(from: number, to: number): void {
    const side = this.sideCount++
    const later = Math.max(from, to)
    this.earlierSide[side] = this.latestSide[later]
    this.latestSide[later] = side
    this.from[side] = from
    this.to[side] = to
    this.facetOf[side] = this.count
  }

  private findAlong(side: number, start: number): number {
    const { from, to } = this
    // The listed sides all have the same later point, so the sum tells the other one.
    const sum = from[side] + to[side]
    let at = start
    while (at !== NONE && from[at] + to[at] !== sum) at = this.earlierSide[at]
    return at
  }
}
