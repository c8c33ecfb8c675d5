import type { BufferGeometry, Line, LineSegments, Points, TypedArray, Vector3 } from 'three'
import { isMorphed, isSkinned, type Drawable } from './pose.ts'
import { growByPoint, type Box } from './box.ts'
import { IndexStore } from './IndexStore.ts'
import { LiveIndex, SMALLEST_TREE, type Visit } from './LiveIndex.ts'
import type { Planes } from './Planes.ts'
import type { Vertices } from './Vertices.ts'

/** How elements, the entries of the index or else the vertices, make up primitives. */
interface Layout {
  corners: number
  /** Elements from one primitive to the next. */
  step: number
}

const POINTS: Layout = { corners: 1, step: 1 }
const STRIP: Layout = { corners: 2, step: 1 }
const SEGMENTS: Layout = { corners: 2, step: 2 }
const TRIANGLES: Layout = { corners: 3, step: 3 }

function layoutOf(object: Drawable): Layout {
  if ((object as Points).isPoints) return POINTS
  if (!(object as Line).isLine) return TRIANGLES
  return (object as LineSegments).isLineSegments ? SEGMENTS : STRIP
}

/** The points, segments or triangles of a geometry. Item `i` starts at element `origin + i * step`. */
export class Primitives extends LiveIndex {
  readonly corners: number
  readonly step: number
  origin = 0
  private vertices!: Vertices
  private index: TypedArray | undefined
  private indexVersion: number | undefined

  constructor({ corners, step }: Layout) {
    super()
    this.corners = corners
    this.step = step
  }

  /** Catches up with the elements from `origin` up to `end`. */
  follow({ index }: BufferGeometry, vertices: Vertices, origin: number, end: number): this {
    const moved =
      vertices !== this.vertices ||
      origin !== this.origin ||
      index?.array !== this.index ||
      index?.version !== this.indexVersion
    this.vertices = vertices
    this.origin = origin
    this.index = index?.array
    this.indexVersion = index?.version
    this.update(Math.max(0, Math.floor((end - origin - this.corners) / this.step) + 1), moved)
    return this
  }

  vertexAt(element: number): number {
    return this.index ? this.index[element] : element
  }

  positionAt(element: number, target: Vector3): Vector3 {
    const { array, stride, offset } = this.vertices
    const at = offset + this.vertexAt(element) * stride
    return target.set(array[at], array[at + 1], array[at + 2])
  }

  grow(item: number, box: Box): void {
    const { array, stride, offset } = this.vertices
    const first = this.origin + item * this.step
    for (let element = first; element < first + this.corners; element++) {
      const at = offset + this.vertexAt(element) * stride
      growByPoint(box, array[at], array[at + 1], array[at + 2])
    }
  }

  /** Nearly all items lie to one side of a slab around the volume, which takes one dot product a corner to see. */
  scan(planes: Planes, start: number, end: number, visit: Visit): boolean {
    const { index, corners, step } = this
    const { array, stride, offset, box } = this.vertices
    const nx = planes.values[0]
    const ny = planes.values[1]
    const nz = planes.values[2]
    const { middle, half } = planes.slabWithin(box)
    for (let item = start, first = this.origin + start * step; item < end; item++, first += step) {
      let at = offset + (index ? index[first] : first) * stride
      const a = nx * array[at] + ny * array[at + 1] + nz * array[at + 2] - middle
      if (corners === 1) {
        if (Math.abs(a) > half) continue
      } else {
        at = offset + (index ? index[first + 1] : first + 1) * stride
        const b = nx * array[at] + ny * array[at + 1] + nz * array[at + 2] - middle
        at = offset + (index ? index[first + corners - 1] : first + corners - 1) * stride
        const c = nx * array[at] + ny * array[at + 1] + nz * array[at + 2] - middle
        if (a * b > 0 && a * c > 0 && Math.abs(a) > half && Math.abs(b) > half && Math.abs(c) > half) continue
      }
      if (this.touches(planes, item) && visit(item)) return true
    }
    return false
  }

  /** Fetching corners is most of a leaf's time. With no call or branch between them, the fetches overlap. */
  override sift({ values: p, slack }: Planes, order: Uint32Array, start: number, end: number): number {
    const { index, corners, step, origin } = this
    const { array, stride, offset } = this.vertices
    let kept = 0
    for (let place = start; place < end; place++) {
      const first = origin + order[place] * step
      let inside = 0
      for (let element = first; element < first + corners; element++) {
        const at = offset + (index ? index[element] : element) * stride
        const x = array[at]
        const y = array[at + 1]
        const z = array[at + 2]
        const least = -slack * (Math.abs(x) + Math.abs(y) + Math.abs(z))
        // A ray's planes face each other in pairs.
        const u = p[0] * x + p[1] * y + p[2] * z
        const v = p[8] * x + p[9] * y + p[10] * z
        inside |= +(p[3] + u >= least) | (+(p[7] - u >= least) << 1)
        inside |= (+(p[11] + v >= least) << 2) | (+(p[15] - v >= least) << 3)
      }
      kept |= +(inside === 0b1111) << (place - start)
    }
    return kept
  }

  /** Whether each plane has one of the item's corners on its inner side. */
  touches({ values: p, slack }: Planes, item: number): boolean {
    const { array, stride, offset } = this.vertices
    const first = this.origin + item * this.step
    let inside = 0
    for (let element = first; element < first + this.corners; element++) {
      const at = offset + this.vertexAt(element) * stride
      const x = array[at]
      const y = array[at + 1]
      const z = array[at + 2]
      const least = -slack * (Math.abs(x) + Math.abs(y) + Math.abs(z))
      for (let plane = 0, v = 0; plane < 5; plane++, v += 4) {
        if (p[v] * x + p[v + 1] * y + p[v + 2] * z + p[v + 3] >= least) inside |= 1 << plane
      }
    }
    return inside === 0b11111
  }
}

const store = /* @__PURE__ */ new IndexStore<Primitives>()

/** The first element that the geometry draws, and the one after its last. */
export function drawnRange({ drawRange, index, attributes }: BufferGeometry): [number, number] {
  const elements = (index ?? attributes.position)?.count ?? 0
  return [Math.max(0, drawRange.start), Math.min(elements, drawRange.start + drawRange.count)]
}

/**
 * The primitives that line up with element `start`, from the geometry's beginning up to `end`. Moving the draw
 * range then costs no new tree. A posed mesh has vertices of its own, and so an index of its own.
 */
export function primitivesOf(object: Drawable, vertices: Vertices, start: number, end: number): Primitives {
  const { geometry } = object
  const layout = layoutOf(object)
  const owner = isSkinned(object) || isMorphed(object) ? object : geometry
  const origin = start % layout.step
  const key = layout.corners * 16 + layout.step * 4 + origin
  const create = (): Primitives => new Primitives(layout)
  // With no tree there is nothing to keep, and a scene may have thousands of such geometries.
  const primitives = end < SMALLEST_TREE * layout.step ? create() : store.get(owner, key, create)
  return primitives.follow(geometry, vertices, origin, end)
}

/** The triangles of one geometry of a BatchedMesh. */
export function memberPrimitives(
  geometry: BufferGeometry,
  vertices: Vertices,
  geometryId: number,
  { start, count }: { start: number; count: number },
): Primitives {
  const primitives = store.get(geometry, -1 - geometryId, () => new Primitives(TRIANGLES))
  return primitives.follow(geometry, vertices, start, start + count)
}
