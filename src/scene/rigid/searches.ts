// The two ways through a rigid model: along a ray, and within a frustum.
import type { Object3D, Raycaster } from 'three'
import { stretchSquared } from '../../spatial/box.ts'
import type { BoxSet } from '../../spatial/BoxSet.ts'
import { LocalRay, type Span } from '../../spatial/LocalRay.ts'
import { Planes } from '../../spatial/Planes.ts'
import { inSceneOrder } from '../sceneOrder.ts'
import type { Entry, RigidModel } from './RigidModel.ts'
import type { StyleTest } from './StyleReview.ts'

/** Gets each object of a model that a query may touch, at least once. */
export type Reach = (object: Object3D) => unknown

/** The budgets of a style review between frames. Hover looks for changes on every frame, so it gets less. */
const REVIEW_FOR_PICK = 2100
const REVIEW_FOR_HOVER = 1040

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
  /** In world space. It holds whatever `keepsToBox` lets a material draw. */
  volume: () => Planes
  keepsToBox: StyleTest
  engine: string
  /** The number of the renderer's last frame. Hover's check for changes gives none. */
  frame?: number
}

export function searchInFrustum(model: RigidModel, query: FrustumQuery, reach: Reach): boolean {
  const { volume, keepsToBox, engine, frame } = query
  const review = model.reviewFor(engine)
  review.update(keepsToBox, frame === undefined ? REVIEW_FOR_HOVER : REVIEW_FOR_PICK, frame)
  if (isTooMany(model.unboxed.size + review.strays.size, model)) return false
  const found = [...model.unboxed]
  for (const { object } of review.strays) found.push(object)
  const planes = new Planes().setLocal(volume(), model.root.matrixWorld)
  for (const index of [...model.meshes.indexes(), ...model.lines.indexes()]) {
    for (const slot of index.touched(planes)) {
      const entry = index.things[slot]
      if (entry) found.push(entry.object)
    }
  }
  if (isTooMany(found.length, model)) return false
  for (const object of inSceneOrder(found)) reach(object)
  return true
}
