// The option `inside`. Geometry tells whether a unit reaches out of a region, also beyond the canvas. Where shaders,
// alpha or clipping make the geometry unreliable, the unit is looked for in the pixels outside the region.
import { Vector3, type Object3D, type Vector2 } from 'three'
import { canGather } from '../../scene/attributes.ts'
import { isDrawn, isPoints, listMaterials } from '../../scene/drawn.ts'
import { kindOf } from '../../scene/kinds/kindOf.ts'
import { walkScene } from '../../scene/walkScene.ts'
import { boundsOf } from '../../spatial/bounds.ts'
import type { Drawable } from '../../spatial/pose.ts'
import { OutOfTime } from '../../tasks/Deadline.ts'
import type { Steps } from '../../tasks/steps.ts'
import { collectDraws, drawnMaterials } from '../candidates/collectDraws.ts'
import { Culler } from '../candidates/Culler.ts'
import { createDraws, type Draw } from '../candidates/Draw.ts'
import { rankDraws } from '../candidates/rankDraws.ts'
import { drawnClippers } from '../samples/cutAway.ts'
import { itemOf, keyOf, type Piece } from '../samples/Piece.ts'
import { keepsAllFragments, keepsPlace } from '../shape/followsGeometry.ts'
import { hasKnownShape, ItemShape } from '../shape/ItemShape.ts'
import { Boundary } from '../view/Boundary.ts'
import { Mask } from '../view/Mask.ts'
import { pieceFilterOf, type Findings, type SearchQuery } from './runSearch.ts'
import { searchRegion } from './searchRegion.ts'

/** Primitives that are tested between pauses. */
const SLICE = 4096

/** Finds the units that reach out of a region. */
class Overhang {
  readonly keys = new Set<string>()
  /** Objects that only the pixels can tell of, and the points in question of those that are clouds. */
  readonly doubtful = new Map<Object3D, Set<number>>()
  private readonly query: SearchQuery
  private readonly boundary: Boundary
  private readonly measured = new Map<Object3D, Set<number>>()
  private readonly clouds = new Map<Draw, ItemShape>()
  private work = 0

  constructor(query: SearchQuery, boundary: Boundary) {
    this.query = query
    this.boundary = boundary
  }

  /** Looks at the piece's item, with all its features, or at its one point. */
  *measure(piece: Piece): Steps {
    const { draw } = piece
    const { object } = draw
    if (++this.work % SLICE === 0) yield this.query.deadline?.check()
    if (!hasKnownShape(object, draw.kind)) return void this.doubt(draw)
    if (isPoints(object) && !draw.owner) return this.measurePoint(piece)
    const item = itemOf(piece)
    const items = this.measured.get(object) ?? new Set()
    if (items.has(item)) return
    this.measured.set(object, items.add(item))
    if (draw.kind.shape === 'fat line' || isPoints(object) || keepsPlace(draw, this.query))
      yield* this.measureItem(piece, new ItemShape(draw, item))
    else this.doubt(draw)
  }

  private doubt({ namer: { object } }: Draw): Set<number> {
    const points = this.doubtful.get(object) ?? new Set()
    this.doubtful.set(object, points)
    return points
  }

  /** A point behind the camera is nowhere on screen. */
  private project(point: Vector3): Vector3 {
    const { view } = this.query
    return view.isPerspective && view.depthOf(point) <= 0 ? point.setScalar(NaN) : view.project(point)
  }

  private measurePoint(piece: Piece): void {
    const { draw } = piece
    const shape = this.clouds.get(draw) ?? new ItemShape(draw, 0)
    this.clouds.set(draw, shape)
    const vertex = draw.items?.[piece.ordinal] ?? piece.vertex
    if (this.boundary.holds([this.project(shape.readVertex(vertex, new Vector3()))])) return
    // A shader may have moved it in. If so, none of its pixels is outside.
    if (keepsPlace(draw, this.query)) this.keys.add(keyOf(piece))
    else this.doubt(draw).add(vertex)
  }

  private *measureItem({ draw, ordinal }: Piece, shape: ItemShape): Steps {
    const { query, boundary } = this
    const { object, kind, features, owner } = draw
    if (
      kind.shape === 'geometry' &&
      boundary.holdsAround(cornersOfBounds(shape).map((at) => this.project(at)))
    )
      return

    const materials = drawnMaterials(object, query.scene)
    const isSolid = listMaterials(materials).every((material) => {
      const one = { ...draw, material }
      return (
        drawnClippers(one, query.renderer, query.view.camera).length === 0 &&
        (shape.corners < 3 || keepsAllFragments(one, query))
      )
    })
    if (!isSolid) return void this.doubt(draw)

    const accepts = pieceFilterOf(query, [draw])
    const corners = Array.from({ length: shape.corners }, () => new Vector3())
    const judged = new Set<number>()
    for (let element = shape.start; element <= shape.last; element += shape.step) {
      if (++this.work % SLICE === 0) {
        yield query.deadline?.check()
        shape.catchUp()
      }
      const isDrawnThere = draw.hitArea || shape.materialAt(element, materials)?.visible
      if (!isDrawnThere || judged.has(shape.featureAt(element))) continue
      corners.forEach((corner, at) => this.project(shape.readCorner(element, at, corner)))
      if (boundary.holds(corners)) continue
      const piece = { draw, ordinal, vertex: shape.vertexAt(element) }
      const counts = !accepts || accepts(piece)
      if (counts) this.keys.add(keyOf(piece))
      if (features && !(counts && owner)) judged.add(shape.featureAt(element))
      else if (counts || !isPoints(object)) return
    }
  }
}

function cornersOfBounds({ object, toWorld }: ItemShape): Vector3[] {
  const box = boundsOf(object as Drawable, 0)
  return Array.from({ length: 8 }, (_, corner) =>
    new Vector3(...[0, 1, 2].map((axis) => box[axis + 3 * ((corner >> axis) & 1)])).applyMatrix4(toWorld),
  )
}

/** Measures all that belongs to these owners, in view or not. */
function* measureOwners(query: SearchQuery, owners: Set<Object3D>, overhang: Overhang): Steps {
  const { scene, view, options } = query
  const draws: Draw[] = []
  walkScene(scene, {
    layers: view.camera.layers,
    camera: view.frozen,
    visit(object, { disabled, hitArea, groupOrder }) {
      if (!isDrawn(object) || !object.material || disabled) return
      const kind = kindOf(object)
      const named = kind.standsFor?.(object) ?? object
      const owner = !options.filter || options.filter(named) ? options.groupBy?.(named) : undefined
      const survivors = owner && owners.has(owner) && kind.whole(object)
      const role = { groupOrder, hitArea, owner, pickable: true }
      if (survivors) draws.push(...createDraws(object, drawnMaterials(object, scene), survivors, role, kind))
    },
  })
  const inView = new Culler(view, view.visible, undefined)
  for (const draw of draws.filter(({ pickable }) => pickable)) {
    const { object, kind, material, count } = draw
    for (let ordinal = 0; ordinal < count; ordinal++) {
      const piece = { draw, ordinal, vertex: 0 }
      if (kind.showsItem(object, itemOf(piece))) yield* overhang.measure(piece)
    }
    const isUnseen = overhang.doubtful.has(draw.namer.object) && !inView.cull(object, kind, [material], 0)
    if (isUnseen) overhang.keys.add(keyOf({ draw, ordinal: 0, vertex: 0 }))
  }
}

/** All pixels outside the mask, and those at the edge of the picture, beyond which a unit may go on. */
function maskOutside({ rows, window }: Mask, { view: { visible } }: SearchQuery): Mask {
  const [left, right, top] = [visible.x, visible.x + visible.width, visible.y + visible.height]
  const outside = new Mask(
    [
      { x: left, y: visible.y },
      { x: left, y: top },
      { x: right, y: top },
      { x: right, y: visible.y },
    ],
    visible,
  )
  outside.rows.slice(1, -1).forEach((runs, at) => {
    const gaps = rows[visible.y + 1 + at - window.y] ?? []
    runs.splice(1, 0, ...gaps.map((x) => Math.max(left + 1, Math.min(x, right - 1))))
  })
  return outside
}

/** Of the units that were found in a region, those that lie wholly inside it. */
export function* keepInside(
  query: SearchQuery,
  findings: Findings<Piece>,
  corners: Vector2[],
  mask: Mask,
): Steps<Findings<Piece>> {
  const { view, facts, renderer, options } = query
  const overhang = new Overhang(query, new Boundary(corners, mask))
  const { keys, doubtful } = overhang
  const owners = new Set<Object3D>()
  for (const piece of findings.found) {
    if (piece.draw.owner) owners.add(piece.draw.owner)
    else yield* overhang.measure(piece)
  }
  if (owners.size > 0) yield* measureOwners(query, owners, overhang)

  let { reports } = findings
  if (doubtful.size > 0) {
    const filter = (object: Object3D): boolean => doubtful.has(object)
    const draws = collectDraws({ ...query, options: { ...options, filter } }, view.visible).map((draw) => {
      const points = doubtful.get(draw.object)
      if (!points?.size || draw.groups || !canGather(draw.object)) return draw
      return { ...draw, items: Uint32Array.from(points), count: points.size }
    })
    const ranked = rankDraws(draws, view, facts, renderer.sortObjects)
    const outside = yield* searchRegion(query, ranked, maskOutside(mask, query), true)
    if (!outside.complete) throw new OutOfTime()
    for (const piece of outside.found) keys.add(keyOf(piece))
    reports = [...reports, ...outside.reports]
  }
  const found = keys.size > 0 ? findings.found.filter((piece) => !keys.has(keyOf(piece))) : findings.found
  return { ...findings, found, reports }
}
