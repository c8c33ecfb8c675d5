// Finds the objects that a ray may meet, and tests them, nearest first where that can end the search early.
import { BatchedMesh, InstancedMesh, Line, LOD, Mesh, Object3D, Points, SkinnedMesh } from 'three'
import { isShapeOnGpuOnly } from '../scene/isShapeOnGpuOnly.ts'
import { cachedSphere, isDrawn } from '../scene/drawn.ts'
import { kindOf } from '../scene/kinds/kindOf.ts'
import { walkObjects, type Standing } from '../scene/walkScene.ts'
import { boundsOf } from '../spatial/bounds.ts'
import { Planes } from '../spatial/Planes.ts'
import type { Drawable } from '../spatial/pose.ts'
import { nameOf, PickError } from '../units/PickError.ts'
import { pickOption } from '../units/pickOptions.ts'
import { castInstances, castMembers, castMesh } from './meshes.ts'
import { castOwn } from './ownRaycast.ts'
import { castLine, castPoints, localThreshold } from './pointsAndLines.ts'
import type { RaySearch, Turn } from './RaySearch.ts'

type Cast = (search: RaySearch, object: never, seesHidden: boolean) => void

/** An object that the ray may meet, no nearer than `entry`. */
interface Candidate extends Turn {
  cast: Cast
  seesHidden: boolean
  entry: number
}

/** Our test for an object whose `raycast` is three's own, going by the method and not the class. */
function castFor({ raycast }: { raycast: unknown }): Cast | undefined {
  if (raycast === Mesh.prototype.raycast || raycast === SkinnedMesh.prototype.raycast) return castMesh
  if (raycast === InstancedMesh.prototype.raycast) return castInstances
  if (raycast === BatchedMesh.prototype.raycast) return castMembers
  if (raycast === Points.prototype.raycast) return castPoints
  return raycast === Line.prototype.raycast ? castLine : undefined
}

/** A miss would be a wrong answer, and would differ from the one before the object was first drawn. */
function refuseUnreadable(_: RaySearch, object: Object3D): never {
  throw new PickError(
    'failed',
    `A ray cannot test ${nameOf(object)}, whose geometry is on the GPU alone. Keep its arrays after upload, ` +
      'leave it out with `filter` or `disabled`, or use a pick.',
  )
}

const thresholdOf = ({ raycaster }: RaySearch, object: Drawable, cast: Cast): number =>
  cast === castPoints || cast === castLine ? localThreshold(raycaster, object as Line) : 0

/** No hit on the object is nearer than this. Infinity where the ray misses its bounds. */
function entryInto(search: RaySearch, planes: Planes, object: Drawable, cast: Cast): number {
  if (cast === castInstances || cast === castMembers) return 0
  const box = boundsOf(object, thresholdOf(search, object, cast))
  const { elements } = object.matrixWorld
  return planes.touchesBox(box, elements) ? planes.depthOf(box, elements) : Infinity
}

/** As `entryInto`, by the sphere that three made while it still had the vertices. */
function entryIntoSphere(search: RaySearch, object: Drawable, cast: Cast): number {
  const sphere = cachedSphere(object)?.clone()
  if (!sphere) return 0
  sphere.radius += thresholdOf(search, object, cast)
  const { ray } = search.span
  if (!ray.intersectsSphere(sphere.applyMatrix4(object.matrixWorld))) return Infinity
  return sphere.distanceToPoint(ray.origin)
}

function castOne(search: RaySearch, candidate: Candidate): void {
  if (search.done || candidate.entry > search.span.far) return
  search.turn = candidate
  candidate.cast(search, candidate.object as never, candidate.seesHidden)
}

export function castScene(
  search: RaySearch,
  roots: readonly Object3D[],
  recursive: boolean,
  filter?: (object: Object3D) => boolean,
): void {
  const { raycaster, span, includeHidden } = search
  const planes = new Planes().setFromRay(span.ray, 0)
  const candidates: Candidate[] = []
  let rank = 0

  /** What is drawn for another object is answered for by that one. */
  const passes = (object: Object3D): boolean =>
    !(isDrawn(object) && kindOf(object).standsFor?.(object)) && (!filter || filter(object))

  /** Returns whether to go on to the object's children. */
  function visit(object: Object3D, { disabled, hitArea, searchedModel }: Standing): boolean {
    if (disabled || object.raycast === Object3D.prototype.raycast) return true
    if (object.raycast === LOD.prototype.raycast) return true
    const seesHidden = includeHidden || hitArea
    const cast = castFor(object)
    if (!cast) {
      if (!passes(object)) return true
      search.turn = { object, rank: ++rank, searchedModel }
      return castOwn(search, object, seesHidden, (other) => !pickOption(other, 'disabled') && passes(other))
    }
    const drawable = object as Drawable
    // Positions that were never on the CPU have never been hit either.
    if ('isGLBufferAttribute' in (drawable.geometry.attributes.position ?? {})) return true
    const isReadable = !isShapeOnGpuOnly(drawable)
    const entry = isReadable
      ? entryInto(search, planes, drawable, cast)
      : entryIntoSphere(search, drawable, cast)
    if (entry > span.far || entry === Infinity || !passes(object)) return true
    const test = isReadable ? cast : refuseUnreadable
    const candidate = { object, rank: ++rank, searchedModel, cast: test, seesHidden, entry }
    // A rigid model is searched from near to far, so a hit in it spares the rest of the search.
    if (isReadable && (search.goal === 'any' || searchedModel)) castOne(search, candidate)
    else candidates.push(candidate)
    return true
  }

  walkObjects(roots, {
    layers: raycaster.layers,
    camera: raycaster.camera,
    viewpoint: span.ray.origin,
    volume: planes,
    searchRigid: (model, reach) => model.searchAlongRay(search, reach),
    includeHidden,
    recursive,
    visit,
    isDone: () => search.done,
  })
  if (search.goal === 'nearest') candidates.sort((a, b) => a.entry - b.entry)
  for (const candidate of candidates) castOne(search, candidate)
}
