import { Box3, Vector3, type Intersection } from 'three'
import { isDrawn } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { UnitNamer } from '../../scene/UnitNamer.ts'
import { Planes } from '../../spatial/Planes.ts'
import { runNow } from '../../tasks/steps.ts'
import type { RayHit } from '../../units/hit.ts'
import { check } from '../../units/PickError.ts'
import { Facets, readCreaseAngle } from './Facets.ts'
import { hasKnownShape, ItemShape } from './ItemShape.ts'
import { TriangleReader } from './TriangleReader.ts'

export interface FaceOptions {
  /** Degrees. Neighbouring triangles that bend by no more than this are of one face. Default 1. */
  creaseAngle?: number
}

/** A connected patch of one unit's triangles. */
export interface Face {
  /** Their `faceIndex` values, in ascending order. */
  triangles: number[]
  /** In world units, squared. */
  area: number
  /** Their mean unit normal in world space, on the side that was hit. */
  normal: Vector3
}

/** A hit of a pick or a ray query, or one of three's own. */
export type FaceHit = Pick<Intersection, 'object' | 'faceIndex' | 'instanceId' | 'batchId'> &
  Pick<RayHit, 'worldNormal'>

/** The box, open at one end: a volume has only five planes. */
function volumeOf({ min, max }: Box3): Planes {
  const volume = new Planes()
  volume.set(0, 1, 0, 0, -min.x, 0)
  volume.set(1, -1, 0, 0, max.x, 0)
  volume.set(2, 0, 0, 1, -min.z, 0)
  volume.set(3, 0, 0, -1, max.z, 0)
  volume.set(4, 0, 1, 0, -min.y, 0)
  return volume
}

/** Spreads from one triangle to its neighbours. It reads the mesh only within a box, which grows with the patch. */
class Patch {
  readonly facets: Facets
  /** For each facet of the patch: 1 if it is wound as the first one is, and -1 if not. */
  readonly windings = new Map<number, number>()
  private readonly shape: ItemShape
  private readonly isRead: Uint8Array
  private readonly box = new Box3()
  private readonly reader: TriangleReader
  private readonly scratch = new Vector3()

  constructor(shape: ItemShape, reader: TriangleReader) {
    this.shape = shape
    this.reader = reader
    this.facets = new Facets(reader.rounding)
    this.isRead = new Uint8Array(Math.ceil(shape.end / 3))
  }

  spreadFrom(element: number, leastCosine: number): void {
    this.read(element)
    if (this.facets.count === 0) return
    this.windings.set(0, 1)
    for (let rim = [0]; rim.length > 0; rim = this.spreadInBox(rim, leastCosine)) this.readAround(rim)
  }

  private read(element: number): void {
    const { shape, reader } = this
    const face = Math.floor(element / 3)
    if (this.isRead[face]) return
    this.isRead[face] = 1
    const { material } = shape.object
    if (Array.isArray(material) && !shape.materialAt(element, material)?.visible) return
    const corners = reader.read(element)
    if (corners) this.facets.add(corners, reader.normal, element, shape.featureAt(element))
  }

  private readAround(rim: number[]): void {
    const { box, facets, scratch } = this
    for (const facet of rim) {
      for (let side = facets.firstSide[facet]; side < facets.firstSide[facet + 1]; side++)
        box.expandByPoint(facets.points.read(facets.from[side], scratch))
    }
    box.expandByVector(box.getSize(scratch))
    const volume = volumeOf(box.clone().expandByScalar(2 * this.reader.rounding))
    for (const element of runNow(this.shape.elementsIn(volume))) this.read(element)
  }

  /** Returns the facets that reach out of the box, and so may have neighbours that are not yet read. */
  private spreadInBox(pending: number[], leastCosine: number): number[] {
    const { box, facets, windings, scratch } = this
    const rim = new Set<number>()
    for (let facet = pending.pop(); facet !== undefined; facet = pending.pop()) {
      const winding = windings.get(facet) ?? 1
      for (let side = facets.firstSide[facet]; side < facets.firstSide[facet + 1]; side++) {
        if (!box.containsPoint(facets.points.read(facets.from[side], scratch))) rim.add(facet)
        for (let other = facets.lastAlong(side); other >= 0; other = facets.earlierAlong(other)) {
          const neighbour = facets.facetOf[other]
          if (windings.has(neighbour) || !(facets.cosineAcross(side, other) >= leastCosine)) continue
          windings.set(neighbour, facets.from[side] === facets.to[other] ? winding : -winding)
          pending.push(neighbour)
        }
      }
    }
    return [...rim]
  }
}

function findPatch(shape: ItemShape, reader: TriangleReader, first: number, leastCosine: number): Patch {
  for (;;) {
    const slivers = reader.sliverCount
    const patch = new Patch(shape, reader)
    patch.spreadFrom(first, leastCosine)
    if (reader.sliverCount === slivers) return patch
  }
}

function shapeOf({ object, instanceId, batchId }: FaceHit): ItemShape | undefined {
  if (!isDrawn(object)) return undefined
  const kind = kindOf(object)
  const namer = new UnitNamer(object, kind)
  const item = namer.itemWithId(instanceId ?? batchId ?? 0)
  if (item === undefined || !hasKnownShape(object, kind)) return undefined
  const features = namer.hasVertexFeatures ? namer.features : undefined
  return new ItemShape({ object, kind, features, matrixWorld: object.matrixWorld }, item)
}

/**
 * The face that a hit lies on: the triangles that can be reached from the hit's own without crossing a crease or
 * leaving its unit. Null for a hit that is not on a mesh's triangle.
 */
export function getFace(hit: FaceHit, options: FaceOptions = {}): Face | null {
  check('hit', hit, hit?.object?.isObject3D, 'a hit, with an object')
  check('options', options, typeof options === 'object' && options !== null, 'an object')
  const { creaseAngle = 1 } = options
  const leastCosine = readCreaseAngle(creaseAngle)
  const shape = shapeOf(hit)
  if (shape?.corners !== 3 || typeof hit.faceIndex !== 'number') return null
  const first = hit.faceIndex * 3 + (shape.start % 3)
  if (!(first >= shape.start && first + 3 <= shape.end)) return null

  const reader = new TriangleReader(shape, shape.measureRounding())
  const { facets, windings } = findPatch(shape, reader, first, leastCosine)
  reader.read(first)
  const ownNormal = reader.normal.clone()
  if (windings.size === 0)
    return { triangles: [hit.faceIndex], area: 0, normal: hit.worldNormal?.clone() ?? ownNormal }

  const [sum, normal] = [new Vector3(), new Vector3()]
  let area = 0
  for (const [facet, winding] of windings) {
    reader.read(facets.elements[facet])
    const share = reader.triangle.getArea()
    area += share
    sum.addScaledVector(facets.readNormal(facet, normal), share * winding)
  }
  // The normals of a tube or a ball cancel out.
  normal.copy(sum.length() > 1e-4 * area ? sum.normalize() : ownNormal)
  const isTurned = hit.worldNormal ? hit.worldNormal.dot(ownNormal) < 0 : shape.toWorld.determinant() < 0
  const faces = Uint32Array.from(windings.keys(), (facet) => Math.floor(facets.elements[facet] / 3))
  return { triangles: [...faces.sort()], area, normal: isTurned ? normal.negate() : normal }
}
