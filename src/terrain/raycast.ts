import { BackSide, FrontSide, Matrix4, Ray, Vector2, Vector3 } from 'three'
import type { Intersection, Object3D, Raycaster, Side } from 'three'
import type { RayHit, TerrainSample } from '../units/hit.ts'
import { findCrossings } from './ground/crossings.ts'
import type { Ground } from './ground/Ground.ts'
import type { Heightfield } from './ground/Heightfield.ts'
import { faceNormalOf, normalOf, spotUnder, type Spot } from './ground/triangle.ts'
import type { Model } from './model.ts'
import { sampleAt } from './sample.ts'

type GroundHit = Intersection & { terrain?: TerrainSample }

const toLocal = /* @__PURE__ */ new Matrix4()
const localRay = /* @__PURE__ */ new Ray()

/** Gives a hit what three's would hold on a PlaneGeometry of the same triangles. */
function describeSurface(hit: GroundHit, field: Heightfield, spot: Spot): void {
  const { corners, weights } = spot
  hit.faceIndex = spot.faceIndex
  hit.face = {
    a: corners[0],
    b: corners[1],
    c: corners[2],
    normal: faceNormalOf(field, spot),
    materialIndex: 0,
  }
  hit.barycoord = new Vector3(weights[0], weights[1], weights[2])
  hit.uv = new Vector2(spot.x / (field.width - 1), 1 - spot.z / (field.height - 1))
  hit.normal = normalOf(field, spot)
}

/** Where a hit keeps its sample, or what to take it from. */
const GROUND = /* @__PURE__ */ Symbol('ground')

interface Lazy {
  [GROUND]: { sample?: TerrainSample; take?: () => TerrainSample }
}

/** One pair of accessors for all hits, so that they all have one shape. */
const LAZY_SAMPLE: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: Lazy) {
    return (this[GROUND].sample ??= this[GROUND].take?.())
  },
  set(this: Lazy, sample?: TerrainSample) {
    this[GROUND] = { sample }
  },
}

/**
 * A sample costs more than the ray did and most rays never read it, so it is taken on first use, from the grids as
 * they were. Keeping those costs the next edit a copy, so ground that is being edited is sampled at once instead.
 */
function attachSample(hit: GroundHit, ground: Ground, model: Model, spot: Spot): void {
  if (ground.edited.size > 0) {
    hit.terrain = sampleAt(ground.grids, model, spot)
    return
  }
  const grids = ground.freeze()
  Object.defineProperty(hit, GROUND, { value: { take: () => sampleAt(grids, model, spot) }, writable: true })
  Object.defineProperty(hit, 'terrain', LAZY_SAMPLE)
}

export function raycastGround(
  object: Object3D,
  ground: Ground,
  model: Model,
  side: Side,
  raycaster: Raycaster,
  hits: Intersection[],
): void {
  const { field, quadtree } = ground.grids
  const { ray, near, far } = raycaster
  toLocal.copy(object.matrixWorld).invert()
  // The direction is not normalized again, so `t` means the same in both spaces.
  const { x, y, z } = ray.direction
  const m = toLocal.elements
  localRay.origin.copy(ray.origin).applyMatrix4(toLocal)
  localRay.direction.set(
    m[0] * x + m[4] * y + m[8] * z,
    m[1] * x + m[5] * y + m[9] * z,
    m[2] * x + m[6] * y + m[10] * z,
  )
  const length = ray.direction.length()
  const crossings = findCrossings(field, quadtree, {
    ray: localRay,
    near: near / length,
    far: far / length,
    fromAbove: side !== BackSide,
    fromBelow: side !== FrontSide,
    firstOnly: 'firstHitOnly' in raycaster && raycaster.firstHitOnly === true,
  })
  for (const { t, spot } of crossings) {
    const hit: GroundHit = { distance: t * length, point: ray.at(t, new Vector3()), object }
    describeSurface(hit, field, spot)
    if (hit.face && hit.face.normal.dot(localRay.direction) > 0) hit.normal?.negate()
    attachSample(hit, ground, model, spot)
    hits.push(hit)
  }
}

/** Completes a GPU pick's hit from its world point. */
export function describePick(object: Object3D, ground: Ground, model: Model, hit: RayHit): void {
  const { field } = ground.grids
  const { x, z } = hit.point.clone().applyMatrix4(toLocal.copy(object.matrixWorld).invert())
  const spot = spotUnder(field, x, z)
  describeSurface(hit, field, spot)
  hit.worldNormal = hit.normal?.clone().transformDirection(toLocal.transpose())
  hit.terrain = sampleAt(ground.grids, model, spot)
}
