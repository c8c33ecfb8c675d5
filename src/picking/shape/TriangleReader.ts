import { Triangle, Vector3 } from 'three'
import type { ItemShape } from './ItemShape.ts'
import { Welder } from './Welder.ts'

/** A needle that is no wider than this many roundings has no normal but noise. */
export const SLIVER_WIDTH = 2
/** A needle's width for each unit of its length. */
const NEEDLE = 1e-3

/**
 * Reads triangles as facets. Triangulators leave _slivers_, whose three corners lie in a line, between one long side
 * and two short ones. A sliver is no facet. Instead its middle corner is added to the long side, which then matches
 * the short ones. Whoever read triangles before a sliver came up has to read them again.
 */
export class TriangleReader {
  readonly triangle = new Triangle()
  /** Of the triangle that was last read. */
  readonly normal = new Vector3()
  readonly rounding: number
  private readonly shape: ItemShape
  private readonly corners = [this.triangle.a, this.triangle.b, this.triangle.c]
  private readonly sliverEnds: Welder
  /** The middle corner of each sliver, by the ends of its long side. */
  private readonly middles = new Map<string, Vector3>()

  constructor(shape: ItemShape, rounding: number) {
    this.shape = shape
    this.rounding = rounding
    this.sliverEnds = new Welder(rounding)
  }

  get sliverCount(): number {
    return this.middles.size
  }

  /** Its corners, which the next call may reuse. Undefined for a triangle with no area. */
  read(element: number): Vector3[] | undefined {
    const { shape, corners, normal, rounding } = this
    const { a, b, c } = this.triangle
    for (let corner = 0; corner < 3; corner++) shape.readCorner(element, corner, corners[corner])
    normal.set(
      (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y),
      (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z),
      (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x),
    )
    const longest = Math.sqrt(
      Math.max(a.distanceToSquared(b), b.distanceToSquared(c), c.distanceToSquared(a)),
    )
    const width = normal.length() / longest
    if (!(width > Math.max(rounding / 4, Math.min(SLIVER_WIDTH * rounding, NEEDLE * longest)))) {
      if (Number.isFinite(width)) this.noteSliver()
      return undefined
    }
    normal.normalize()
    if (this.middles.size === 0) return corners
    return corners.flatMap((from, at) => [from, ...this.cornersBetween(from, corners[(at + 1) % 3])])
  }

  private noteSliver(): void {
    const { corners, sliverEnds } = this
    const opposite = corners.map((_, at) => corners[(at + 1) % 3].distanceTo(corners[(at + 2) % 3]))
    if (Math.min(...opposite) <= SLIVER_WIDTH * this.rounding) return
    const middle = opposite.indexOf(Math.max(...opposite))
    const [from, to] = [1, 2].map((turn) => sliverEnds.numberOf(corners[(middle + turn) % 3]))
    const side = sideKey(from, to)
    if (!this.middles.has(side)) this.middles.set(side, corners[middle].clone())
  }

  /** A short side of one sliver may be the long side of the next. */
  private cornersBetween(from: Vector3, to: Vector3): Vector3[] {
    const start = this.sliverEnds.find(from)
    const middle = start < 0 ? undefined : this.middles.get(sideKey(start, this.sliverEnds.find(to)))
    if (!middle || !(Math.max(middle.distanceTo(from), middle.distanceTo(to)) < from.distanceTo(to)))
      return []
    return [...this.cornersBetween(from, middle), middle, ...this.cornersBetween(middle, to)]
  }
}

const sideKey = (from: number, to: number): string => `${Math.min(from, to)} ${Math.max(from, to)}`
