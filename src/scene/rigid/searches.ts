// The two ways through a rigid model: along a ray, and within a frustum.
import type { Mesh, Object3D, Raycaster } from 'three'
import { stretchSquared } from '../../spatial/box.ts'
import type { BoxSet } from '../../spatial/BoxSet.ts'
import { LocalRay, type Span } from '../../spatial/LocalRay.ts'
import { sameValues } from '../../spatial/memo.ts'
import { Planes } from '../../spatial/Planes.ts'
import { isWireframe, listMaterials } from '../drawn.ts'
import { inSceneOrder } from '../sceneOrder.ts'
import type { Entry, RigidModel } from './RigidModel.ts'
import type { StyleTest } from './StyleReview.ts'

/** Gets each object of a model that a query may touch, at least once. */
export type Reach = (object: Object3D) => unknown

const isTooMany = (count: number, model: RigidModel): boolean => count > Math.max(64, model.size / 4)

/** A `filter` may cast a ray of its own while one of these is in use. */
const spareRays: LocalRay[] = []

export interface RayQuery {
  readonly raycaster: Raycaster
  readonly span: Span
  readonly done: boolean
}

/** Reaches nothing beyond `span.far` as it shrinks. */
export function searchAlongRay(model: RigidModel, query: RayQuery, reach: Reach): boolean {
  const { unboxed, ownRaycasts } = model
  if (isTooMany(unboxed.size + ownRaycasts.size, model)) return false
  const ray = spareRays.pop() ?? new LocalRay()

  function cast(boxes: BoxSet<Entry>, radius: number): void {
    for (const index of boxes.indexes()) {
      if (index.size === 0 || query.done) continue
      ray.matrix.copy(model.root.matrixWorld)
      if (!ray.aim(query.span, radius)) return
      ray.cast(index, 0, (slot) => {
        const entry = ray.reachesItem(index, slot) && index.things[slot]
        if (entry) reach(entry.object)
        return query.done
      })
    }
  }

  cast(model.meshes, 0)
  // The threshold holds along a line's most stretched axis. A shear can stretch by √3 times as much.
  const threshold = query.raycaster.params.Line?.threshold ?? 0
  cast(model.lines, Math.min(1e30, threshold * Math.sqrt(3 * stretchSquared(model.worldToModel.elements))))
  spareRays.push(ray)
  for (const objects of [unboxed, ownRaycasts]) for (const object of objects) if (!query.done) reach(object)
  return true
}

export interface FrustumQuery {
  /** In world space. */
  volume: Planes
  /** The same, widened for the lines and wireframes that `keepsToBox` allows. */
  lineVolume: Planes
  keepsToBox: StyleTest
  /** False for the CPU engine. */
  seesShaders: boolean
  /** The number of the renderer's last frame. Hover's check for changes gives none. */
  frame?: number
}

const narrow = /* @__PURE__ */ new Planes()
const wide = /* @__PURE__ */ new Planes()

const hasWireframe = (mesh: Object3D): boolean =>
  listMaterials((mesh as Mesh).material ?? []).some(isWireframe)

/** The boxed objects that a frustum touches. */
export interface Touched {
  /** The planes of the frustum, in the model's space. */
  planes: number[]
  surely: Object3D[]
  /** Meshes that count only while they are drawn as wireframes. */
  asWireframes: Object3D[]
}

/** A resting pointer asks the same on every frame, so the last answer is kept. */
function touchedIn(model: RigidModel, { volume, lineVolume }: FrustumQuery): Touched {
  narrow.setLocal(volume, model.root.matrixWorld)
  wide.setLocal(lineVolume, model.root.matrixWorld)
  const planes = narrow.values.concat(wide.values)
  if (model.lastTouched && sameValues(model.lastTouched.planes, planes)) return model.lastTouched
  const touched: Touched = { planes, surely: [], asWireframes: [] }
  for (const boxes of [model.meshes, model.lines]) {
    for (const index of boxes.indexes()) {
      if (index.size === 0) continue
      for (const slot of index.touched(wide)) {
        const entry = index.things[slot]
        const isSure = boxes === model.lines || index.touches(narrow, slot)
        if (entry) touched[isSure ? 'surely' : 'asWireframes'].push(entry.object)
      }
    }
  }
  return (model.lastTouched = touched)
}

export function searchInFrustum(model: RigidModel, query: FrustumQuery, reach: Reach): boolean {
  const review = model.reviewFor(query.seesShaders)
  review.update(query.keepsToBox, query.frame)
  if (isTooMany(model.unboxed.size + review.strays.size, model)) return false
  const { surely, asWireframes } = touchedIn(model, query)
  const found = surely.concat(asWireframes.filter(hasWireframe))
  for (const object of model.unboxed) found.push(object)
  for (const { object } of review.strays) found.push(object)
  if (isTooMany(found.length, model)) return false
  for (const object of inSceneOrder(found)) reach(object)
  return true
}
