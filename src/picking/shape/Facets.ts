import { MathUtils, type Triangle, type Vector3 } from 'three'
import { check } from '../../units/PickError.ts'
import { Welder } from './Welder.ts'

/** Added to a crease angle, in radians, so that rounding makes no crease of a flat face or of that very angle. */
const ANGLE_ROUNDING = 1e-4
const NONE = -1

/** The least cosine of the bend between two facets of one smooth surface. */
export function readCreaseAngle(creaseAngle: number): number {
  const isAngle = typeof creaseAngle === 'number' && creaseAngle >= 0 && creaseAngle <= 180
  check('creaseAngle', creaseAngle, isAngle, 'a number of degrees from 0 to 180')
  return Math.cos(Math.min(creaseAngle * MathUtils.DEG2RAD + ANGLE_ROUNDING, Math.PI))
}

/** Returns false for a triangle that is no wider than `rounding`, whose normal would be noise. */
export function findNormal({ a, b, c }: Triangle, rounding: number, normal: Vector3): boolean {
  const [ux, uy, uz, vx, vy, vz] = [b.x - a.x, b.y - a.y, b.z - a.z, c.x - a.x, c.y - a.y, c.z - a.z]
  const twiceArea = normal.set(uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx).length()
  const longest = Math.max(a.distanceToSquared(b), b.distanceToSquared(c), c.distanceToSquared(a))
  normal.divideScalar(twiceArea)
  return twiceArea > (rounding / 4) * Math.sqrt(longest)
}

/**
 * Some part of a surface, and how it hangs together. A _facet_ is a triangle, or a convex piece of one. Its _sides_
 * run round it from point to point, and sides with the same two points lie along one edge. All three are numbered
 * from 0. Points are told apart by position, so it makes no difference whether the geometry shares its vertices.
 */
export class Facets {
  readonly points: Welder
  /** By facet: the triangle that it comes from. */
  readonly elements: number[] = []
  /** By facet, and one more: its sides run up to the next one's first. */
  readonly firstSide: number[] = [0]
  /** By side. */
  readonly from: number[] = []
  readonly to: number[] = []
  readonly facetOf: number[] = []
  private readonly normals: number[] = []
  private readonly features: number[] = []
  /** Each side is listed under its later point, which keeps the list at the hub of a fan short. */
  private readonly latestSide: number[] = []
  private readonly earlierSide: number[] = []

  constructor(rounding: number) {
    this.points = new Welder(rounding)
  }

  get count(): number {
    return this.elements.length
  }

  add(corners: readonly Vector3[], normal: Vector3, element: number, feature: number): void {
    const { points } = this
    const first = points.numberOf(corners[0])
    for (let at = 1, from = first; at <= corners.length; at++) {
      const to = at < corners.length ? points.numberOf(corners[at]) : first
      if (to !== from) this.addSide(from, to)
      from = to
    }
    this.firstSide.push(this.from.length)
    this.normals.push(normal.x, normal.y, normal.z)
    this.features.push(feature)
    this.elements.push(element)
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

  private addSide(from: number, to: number): void {
    const { latestSide } = this
    while (latestSide.length < this.points.count) latestSide.push(NONE)
    const later = Math.max(from, to)
    this.earlierSide.push(latestSide[later])
    latestSide[later] = this.from.length
    this.from.push(from)
    this.to.push(to)
    this.facetOf.push(this.count)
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
