import { Box3, Matrix4, Sphere, Vector3, type LineLoop, type LineSegments, type Material } from 'three'
import { isShapeOnGpuOnly } from '../../scene/isShapeOnGpuOnly.ts'
import { isBatched, isLine, isPoints, type Drawn } from '../../scene/drawn.ts'
import { readId } from '../../scene/IdColumn.ts'
import { instancedGeometry } from '../../scene/kinds/instanced.ts'
import type { ObjectKind } from '../../scene/kinds/ObjectKind.ts'
import { boundsOf } from '../../spatial/bounds.ts'
import { Planes } from '../../spatial/Planes.ts'
import type { Drawable } from '../../spatial/pose.ts'
import { posedVertices } from '../../spatial/posedVertices.ts'
import { drawnRange, memberPrimitives, primitivesOf } from '../../spatial/Primitives.ts'
import { memberRange } from '../../spatial/threeInternals.ts'
import type { Vertices } from '../../spatial/Vertices.ts'
import { touchedInSlices } from '../../spatial/touchedInSlices.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { Draw } from '../candidates/Draw.ts'

/** A few steps of a float32, relative to its size. */
const ROUNDING = 2 ** -21

type ShapeSource = Pick<Draw, 'object' | 'kind' | 'matrixWorld' | 'features'>

/** Whether the CPU can tell where the object's triangles, segments or points are, if no shader moves them. */
export function hasKnownShape(object: Drawn, kind: ObjectKind): boolean {
  if (kind.shape === 'fat line') return !!object.geometry.attributes.instanceStart.array
  const isPlacedByShader = kind.placementOf === instancedGeometry.placementOf && !!kind.idField
  const hasVertices = !!object.geometry.attributes.position && !isShapeOnGpuOnly(object)
  return kind.shape === 'geometry' && !isPlacedByShader && hasVertices
}

/**
 * The triangles, segments or points of an object with a known shape, or of one of its instances or members: in
 * world space, and in the current pose. Each of these _primitives_ is named by its first element, as in a sample.
 */
export class ItemShape {
  readonly object: Drawn
  readonly toWorld: Matrix4
  /** How many corners a primitive has. */
  readonly corners: number
  /** The first element that is drawn, and the one after the last. */
  readonly start: number
  readonly end: number
  private readonly source: ShapeSource
  private readonly item: number
  private readonly isFatLine: boolean
  private vertices: Vertices | undefined

  constructor(source: ShapeSource, item: number) {
    const { object, kind, matrixWorld } = (this.source = source)
    this.object = object
    this.item = item
    this.isFatLine = kind.shape === 'fat line'
    this.corners = isPoints(object) ? 1 : isLine(object) || this.isFatLine ? 2 : 3
    this.toWorld = kind.placementOf(object, item, new Matrix4()).premultiply(matrixWorld)
    const member = isBatched(object) && memberRange(object, item)
    const whole = this.isFatLine ? [0, kind.itemCount(object)] : drawnRange(object.geometry)
    ;[this.start, this.end] = member ? [member.start, member.start + member.count] : whole
    this.catchUp()
  }

  /** Elements from one primitive to the next. */
  get step(): number {
    return this.corners === 3 ? 3 : (this.object as LineSegments).isLineSegments ? 2 : 1
  }

  /** No primitive starts after this element. */
  get last(): number {
    return this.end - (this.isFatLine || (this.object as LineLoop).isLineLoop ? 1 : this.corners)
  }

  /** Reads the vertices again. Call it after a pause, and after reading another instance of a morphed mesh. */
  catchUp(): void {
    this.vertices = posedVertices(this.object as Drawable, this.item)
  }

  /** In world units: how far the rounding of stored numbers may have moved a vertex. */
  measureRounding(): number {
    const { object, toWorld, vertices } = this
    const stored = this.isFatLine
      ? (object.geometry.attributes.instanceStart.array as Float32Array)
      : (vertices?.box ?? [])
    let reach = 0
    for (const value of stored) if (Number.isFinite(value)) reach = Math.max(reach, Math.abs(value))
    const offset = new Vector3().setFromMatrixPosition(toWorld).length()
    return ROUNDING * reach * toWorld.getMaxScaleOnAxis() + 1e-14 * offset || Number.EPSILON
  }

  /** In world space. Not for a fat line. */
  measureBounds(): Sphere {
    const box = new Box3().setFromArray(boundsOf(this.object as Drawable, 0))
    return box.getBoundingSphere(new Sphere()).applyMatrix4(this.toWorld)
  }

  /** The primitives that may touch a volume of world space. */
  *elementsIn(volume: Planes): Steps<Uint32Array> {
    const { object, vertices, start, end } = this
    if (this.isFatLine) return this.fatSegmentsIn(volume)
    if (!vertices || !volume.touchesBox(boundsOf(object as Drawable, 0), this.toWorld.elements))
      return new Uint32Array(0)
    const primitives = isBatched(object)
      ? memberPrimitives(object.geometry, vertices, object.getGeometryIdAt(this.item), {
          start,
          count: end - start,
        })
      : primitivesOf(object as Drawable, vertices, start, end)
    const { origin, step } = primitives
    const local = new Planes().setLocal(volume, this.toWorld)
    const touched = yield* touchedInSlices(primitives, local, (start - origin) / step)
    const elements = touched.map((at) => origin + at * step)
    // The segment that closes a loop is in no index.
    return (object as LineLoop).isLineLoop && end - start > 2
      ? Uint32Array.from([...elements, end - 1])
      : elements
  }

  vertexAt(element: number): number {
    const { index } = this.object.geometry
    return index && !this.isFatLine ? index.array[element] : element
  }

  readCorner(element: number, corner: number, target: Vector3): Vector3 {
    // The last segment of a loop ends at its first vertex.
    if (!this.isFatLine)
      return this.readVertex(
        this.vertexAt(element + corner < this.end ? element + corner : this.start),
        target,
      )
    const ends = this.object.geometry.attributes[corner ? 'instanceEnd' : 'instanceStart']
    return target.fromBufferAttribute(ends, element).applyMatrix4(this.toWorld)
  }

  readVertex(vertex: number, target: Vector3): Vector3 {
    const { vertices } = this
    if (vertices) target.fromArray(vertices.array, vertices.offset + vertex * vertices.stride)
    return target.applyMatrix4(this.toWorld)
  }

  /** Which of the object's materials draws the primitive, if any does. */
  materialAt(element: number, materials: Material | Material[]): Material | undefined {
    if (!Array.isArray(materials)) return materials
    const { groups } = this.object.geometry
    const group = groups.find(({ start, count }) => element >= start && element < start + count)
    return group && materials[group.materialIndex ?? 0]
  }

  /** 0 where features do not go by vertex. */
  featureAt(element: number): number {
    const features = this.source.features?.attribute
    return features?.array ? readId(features, this.vertexAt(element)) : 0
  }

  private fatSegmentsIn(volume: Planes): Uint32Array {
    const [a, b] = [new Vector3(), new Vector3()]
    const found = []
    for (let segment = 0; segment < this.end; segment++) {
      const radius = this.readCorner(segment, 0, a).distanceTo(this.readCorner(segment, 1, b)) / 2
      a.lerp(b, 0.5)
      if (volume.touchesSphere(a.x, a.y, a.z, radius)) found.push(segment)
    }
    return Uint32Array.from(found)
  }
}
