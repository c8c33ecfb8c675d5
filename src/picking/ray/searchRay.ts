import { Vector3, type Material, type Ray } from 'three'
import type { Drawn } from '../../scene/drawn.ts'
import { WHOLE, type ObjectKind, type Survivors } from '../../scene/kinds/ObjectKind.ts'
import type { Steps } from '../../tasks/steps.ts'
import { collectDraws } from '../candidates/collectDraws.ts'
import { Culler } from '../candidates/Culler.ts'
import { ignoresDepth, type Draw } from '../candidates/Draw.ts'
import { frontUnits } from '../order/frontUnits.ts'
import { keyOf } from '../samples/Piece.ts'
import { comparePlaces, isBefore, type Place, type Sample } from '../samples/Sample.ts'
import type { Findings, Search, SearchQuery } from '../search/runSearch.ts'
import { searchWindow } from '../search/searchWindow.ts'
import type { Aim } from '../view/Aim.ts'
import type { View } from '../view/View.ts'
import { facesCamera, findPassings, hasWorldSize, type Passing } from './cameraFacing.ts'
import { sightAlong, sightOf, type Reach } from './sights.ts'

export interface RaySample extends Sample {
  /** For what faces the camera: how the camera saw it, and where the ray passes it. */
  byCamera?: { sample: Sample; view: View; point: Vector3 }
}

/** The search of one pixel. */
export function searchPixel(aim: Aim, depth: number): Search<RaySample> {
  return {
    takeView: () => aim.view,
    windowIn: () => aim.window,
    find: (query, draws) => searchWindow(query, draws, aim, depth),
  }
}

/** The search of a stretch of a ray that is not the camera's own. */
export function searchRay(camera: View, ray: Ray, reach: Reach, depth: number): Search<RaySample> {
  const aim = sightAlong(camera, ray, reach)
  const isFacing = ({ object, kind, material }: Draw): boolean => facesCamera(object, kind, material)

  /** The ray's own view would take what is sized on screen for another size, and so may not cull it. */
  class RayCuller extends Culler {
    override cull(
      object: Drawn,
      kind: ObjectKind,
      materials: Material[],
      promised: number,
    ): Survivors | undefined {
      const isSureOfSize = (material: Material): boolean =>
        !facesCamera(object, kind, material) ||
        (kind.shape === 'sprite' && hasWorldSize(object, material, camera))
      return materials.every(isSureOfSize) ? super.cull(object, kind, materials, promised) : WHOLE
    }
  }

  function placeOf({ piece, distance }: Passing): Place {
    const point = ray.at(distance, new Vector3())
    return { pixelDistance: 0, onTop: ignoresDepth(piece.draw), depth: aim.view.depthOf(point) }
  }

  /** Adds to what has been found, for as long as that could change the front `depth` units. */
  function* addFacing(
    query: SearchQuery,
    draws: Draw[],
    findings: Findings<RaySample>,
  ): Steps<Findings<RaySample>> {
    const passings = draws
      .flatMap((draw) => findPassings(draw, ray, camera))
      .filter(({ distance }) => distance >= reach.near && distance <= reach.far)
      .map((passing) => ({ ...passing, place: placeOf(passing) }))
      .sort((a, b) => comparePlaces(a.place, b.place))
    const hitKeys = new Set<string>()
    // A stencil belongs to the camera's picture, and its masks were not collected for that.
    const facts = { ...query.facts, hasStencil: false }
    let { found, reports } = findings
    for (const { piece, alone, primitive, target, distance, place, depth: viewingDepth } of passings) {
      if (found.length === depth && !isBefore(place, found[depth - 1])) break
      if (query.deadline?.hasPassed)
        return { found: found.filter((sample) => isBefore(sample, place)), complete: false, reports }
      if (hitKeys.has(keyOf(piece))) continue
      const sight = sightOf(camera, target, viewingDepth)
      const seen = yield* searchWindow(
        { ...query, view: sight.view, facts, deadline: undefined },
        [alone],
        sight,
        1,
      )
      reports = [...reports, ...seen.reports]
      if (seen.found.length === 0) continue
      hitKeys.add(keyOf(piece))
      const [sample] = seen.found
      const point = ray.at(distance, new Vector3())
      const byCamera = { sample: primitive ? { ...sample, primitive } : sample, view: sight.view, point }
      const inRayView = { ...piece, ...place, x: aim.x, y: aim.y, offset: 0, slack: sample.slack, byCamera }
      found = frontUnits([...found, inRayView], depth)
    }
    return { ...findings, found, reports }
  }

  return {
    ...searchPixel(aim, depth),
    collect: (query, window) => collectDraws(query, window, RayCuller),
    *find(query, draws) {
      const inWorld = draws.filter((draw) => !isFacing(draw))
      const findings = inWorld.some(({ pickable }) => pickable)
        ? yield* searchWindow(query, inWorld, aim, depth)
        : { found: [], complete: true, reports: [] }
      const facing = draws.filter((draw) => draw.pickable && isFacing(draw))
      return yield* addFacing(query, facing, findings)
    },
  }
}
