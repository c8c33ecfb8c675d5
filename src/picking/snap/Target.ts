import { Triangle, Vector3, type Material } from 'three'
import type { Clipper } from '../../scene/clipping.ts'
import { isPoints, listMaterials } from '../../scene/drawn.ts'
import type { Planes } from '../../spatial/Planes.ts'
import type { Steps } from '../../tasks/steps.ts'
import { drawnMaterials } from '../candidates/collectDraws.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import { drawnClippers } from '../samples/cutAway.ts'
import type { Piece } from '../samples/Piece.ts'
import type { FoundPrimitive, Sample } from '../samples/Sample.ts'
import { pieceFilterOf, type PieceFilter, type SearchQuery } from '../search/runSearch.ts'
import { hasKnownShape, ItemShape } from '../shape/ItemShape.ts'
import { TriangleReader } from '../shape/TriangleReader.ts'
import type { Spot } from './Pointer.ts'

/** An object, instance or member that may be snapped to, with the draws of all its materials. */
export class Target {
  readonly shape: ItemShape
  readonly item: number
  /** Its primitives near the pointer. */
  readonly nearby: Uint32Array
  readonly rounding: number
  readonly triangles: TriangleReader
  private readonly draws: Draw[]
  private readonly materials: Material | Material[]
  private readonly clippers = new Map<Material, Clipper[]>()
  private readonly accepts: PieceFilter
  private readonly verdicts = new Map<number, boolean>()

  constructor(query: SearchQuery, draws: Draw[], shape: ItemShape, item: number, nearby: Uint32Array) {
    const { object, hitArea } = draws[0]
    this.draws = draws
    this.shape = shape
    this.item = item
    this.nearby = nearby
    this.accepts = pieceFilterOf(query, draws)
    this.rounding = shape.measureRounding()
    this.triangles = new TriangleReader(shape, this.rounding)
    this.materials = drawnMaterials(object, query.scene)
    for (const material of listMaterials(this.materials)) {
      if (hitArea || (material.visible && material.colorWrite))
        this.clippers.set(material, drawnClippers({ object, material }, query.renderer, query.view.camera))
    }
  }

  /** Undefined for a primitive that no material shows, or whose unit is filtered out. */
  clippersAt(element: number): Clipper[] | undefined {
    const material = this.shape.materialAt(element, this.materials)
    return material && this.passesFilter(element) ? this.clippers.get(material) : undefined
  }

  /** Undefined for a primitive whose material is nowhere near the pointer. */
  drawAt(element: number): Draw | undefined {
    const wanted = this.shape.materialAt(element, this.materials)
    return this.draws.find(({ material }) => material === wanted)
  }

  /** What a pick would have seen of the primitive, had a pixel's centre been exactly at the spot. */
  sampleAt({ point, x, y, depth, pixelDistance }: Spot, draw: Draw, element: number): Sample {
    const { shape } = this
    const piece = this.pieceAt(draw, element)
    const primitive: FoundPrimitive = { element }
    if (shape.corners === 3) {
      shape.catchUp()
      const triangle = new Triangle(
        ...[0, 1, 2].map((corner) => shape.readCorner(element, corner, new Vector3())),
      )
      primitive.corners = [piece.vertex, shape.vertexAt(element + 1), shape.vertexAt(element + 2)]
      primitive.barycoord = triangle.getBarycoord(point, new Vector3())
    }
    const place = { x: x - 0.5, y: y - 0.5, depth, pixelDistance, onTop: ignoresDepth(draw) }
    return { ...piece, primitive, ...place, offset: 0, slack: 0 }
  }

  private pieceAt(draw: Draw, element: number): Piece {
    const { object, items, instanceIds, namer } = draw
    const vertex = this.shape.vertexAt(element)
    const listed = items?.indexOf(isPoints(object) ? vertex : this.item)
    return { draw, vertex, ordinal: listed ?? (instanceIds ? namer.idOfItem(this.item) : this.item) }
  }

  /** A filter is asked once for each feature. Points are left to `PixelCover`, which sees only those that pass. */
  private passesFilter(element: number): boolean {
    const { accepts, shape, verdicts } = this
    if (!accepts || shape.corners === 1) return true
    const feature = shape.featureAt(element)
    const verdict = verdicts.get(feature) ?? accepts(this.pieceAt(this.draws[0], element))
    verdicts.set(feature, verdict)
    return verdict
  }
}

/** The items of the draws that have a known shape and reach into the volume. */
export function* targetsIn(query: SearchQuery, all: Draw[], volume: Planes): Steps<Target[]> {
  const targets: Target[] = []
  const byObject = new Map<Draw['object'], Draw[]>()
  for (const draw of all) {
    // What is drawn for another object, such as an outline, has no corners of the user's.
    const isForAnother = draw.namer.object !== draw.object && !draw.kind.itemsAreIds
    if (!draw.pickable || isForAnother || !hasKnownShape(draw.object, draw.kind)) continue
    if (!byObject.get(draw.object)?.push(draw)) byObject.set(draw.object, [draw])
  }
  for (const [object, draws] of byObject) {
    const { kind, faces } = draws[0]
    const items = isPoints(object) ? undefined : draws[0].items
    const count = items?.length ?? (kind.idField ? kind.itemCount(object) : 1)
    for (let at = 0; at < count; at++) {
      const item = items ? items[at] : at
      if (!kind.showsItem(object, item)) continue
      const shape = new ItemShape(draws[0], item)
      const nearby =
        faces && draws.length === 1 ? faces.map((face) => face * 3) : yield* shape.elementsIn(volume)
      if (nearby.length > 0) targets.push(new Target(query, draws, shape, item, nearby))
      yield
    }
  }
  return targets
}
