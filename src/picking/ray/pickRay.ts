import { Ray, Vector3 } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import type { PickHit } from '../../units/hit.ts'
import { check } from '../../units/PickError.ts'
import { describeHit } from '../hits/describeHit.ts'
import type { Picker, PickOptions, PickResult } from '../Picker.ts'
import type { PickerCore } from '../PickerCore.ts'
import { readPickRequest, type FullPickRequest } from '../request/readRequest.ts'
import { requireCore, withPickerDefaults } from '../request/toolRequest.ts'
import { runSearch, type Answer, type Search } from '../search/runSearch.ts'
import type { View } from '../view/View.ts'
import { searchPixel, searchRay, type RaySample } from './searchRay.ts'
import { sightOfCamera, type Reach } from './sights.ts'

export interface PickRayRequest extends Omit<PickOptions, 'radius'> {
  /** In world space. It need not be in view. */
  ray: Ray
  /** The least distance from the ray's origin, in world units. Default 0. */
  near?: number
  /** The greatest. Default `Infinity`. */
  far?: number
}

type FullRayRequest = FullPickRequest & Reach & { ray: Ray }

function readRayRequest(request: PickRayRequest): FullRayRequest {
  const { ray, near = 0, far = Infinity } = request
  const isRay = ray?.origin?.isVector3 && ray.direction?.isVector3
  check('ray', ray, isRay, `a three.js Ray, such as a Raycaster's \`ray\``)
  check('ray.origin', ray.origin, Number.isFinite(ray.origin.length()), 'finite')
  const length = ray.direction.length()
  check('ray.direction', ray.direction, length > 0 && length < Infinity, 'finite, and not zero')
  check('near', near, Number.isFinite(near) && near >= 0, 'a finite distance from 0 up')
  check('far', far, typeof far === 'number' && far >= near, 'a distance from near up')
  const copy = new Ray(new Vector3().copy(ray.origin), new Vector3().copy(ray.direction).normalize())
  return { ...readPickRequest({ ...request, x: 0, y: 0, radius: 0 }), ray: copy, near, far }
}

/** The ray's stretches, front to back. Where the camera itself can draw one, it does, and so picks and rays agree. */
function searchesFor(camera: View, { ray, near, far, depth }: FullRayRequest): Search<RaySample>[] {
  const along = (from: number, to: number): Search<RaySample>[] =>
    from < to ? [searchRay(camera, ray, { near: from, far: to }, depth)] : []
  const own = sightOfCamera(camera, ray, { near, far })
  if (!own) return along(near, far)
  return [...along(near, own.near), searchPixel(own.aim, depth), ...along(own.far, far)]
}

function describeHits<T>({ found, units, view, facts }: Answer<RaySample, T>, ray: Ray): PickHit<T>[] {
  return found.map((sample, at) => {
    const { byCamera } = sample
    const hit = describeHit(byCamera?.sample ?? sample, units[at], byCamera?.view ?? view, facts)
    if (byCamera) hit.point = byCamera.point
    if (hit.worldNormal && hit.worldNormal.dot(ray.direction) > 0) hit.worldNormal.negate()
    hit.distance = hit.point.clone().sub(ray.origin).dot(ray.direction)
    return hit
  })
}

function* runPickRay<T>(core: PickerCore, request: FullRayRequest): Steps<PickResult<T>> {
  const start = performance.now()
  const { depth, timeLimit = Infinity } = request
  const hits = new Map<string, PickHit<T>>()
  const stats = { engine: core.engineFor(request.engine), passes: 0, readbacks: 0, candidates: 0 }
  let complete = true
  for (const search of searchesFor(core.viewAt({ x: 0, y: 0 }), request)) {
    const timeLeft = Math.max(0, start + timeLimit - performance.now())
    const answer = yield* runSearch<RaySample, T>(core, { ...request, timeLimit: timeLeft }, search, false)
    for (const hit of describeHits(answer, request.ray)) if (!hits.has(hit.key)) hits.set(hit.key, hit)
    for (const count of ['passes', 'readbacks', 'candidates'] as const) stats[count] += answer.stats[count]
    complete &&= answer.complete
    // What lies behind a stretch that was cut short is not certain to come next.
    if (hits.size >= depth || (!complete && performance.now() - start >= timeLimit)) break
  }
  return {
    hits: [...hits.values()].slice(0, depth),
    complete,
    stats: { ...stats, ms: performance.now() - start },
  }
}

/** Everything along a ray, front to back. Shaders, alpha and clipping count, as they do in a pick. */
export async function pickRay<T = unknown>(picker: Picker, request: PickRayRequest): Promise<PickResult<T>> {
  const core = requireCore('pickRay', picker)
  const full = readRayRequest(withPickerDefaults(picker, request))
  return core.run(runPickRay<T>(core, full), full.engine, full.signal)
}
