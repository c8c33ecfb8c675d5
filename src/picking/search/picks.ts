// The two queries of a picker, from a request to a result.
import type { Vector2 } from 'three'
import type { Steps } from '../../tasks/steps.ts'
import { describeHit } from '../hits/describeHit.ts'
import type { PickResult, RegionResult } from '../Picker.ts'
import type { PickerCore } from '../PickerCore.ts'
import type { FullPickRequest, FullRegionRequest } from '../request/readRequest.ts'
import type { Piece } from '../samples/Piece.ts'
import type { Sample } from '../samples/Sample.ts'
import { aimAt } from '../view/Aim.ts'
import { Mask } from '../view/Mask.ts'
import type { View } from '../view/View.ts'
import { keepInside } from './keepInside.ts'
import { runSearch, type Search } from './runSearch.ts'
import { searchRegion } from './searchRegion.ts'
import { searchWindow } from './searchWindow.ts'

export function* deepPick<T>(
  core: PickerCore,
  request: FullPickRequest,
  blocking: boolean,
): Steps<PickResult<T>> {
  const { radius, depth } = request
  const search: Search<Sample> = {
    takeView: () => core.viewAt(request),
    windowIn: (view) => aimAt(view, request, radius).window,
    find: (query, draws) => searchWindow(query, draws, aimAt(query.view, request, radius), depth),
  }
  const { found, units, view, facts, complete, stats } = yield* runSearch<Sample, T>(
    core,
    request,
    search,
    blocking,
  )
  const hits = found.map((sample, at) => describeHit(sample, units[at], view, facts))
  return { hits, complete, stats }
}

export function* pickRegion<T>(core: PickerCore, request: FullRegionRequest): Steps<RegionResult<T>> {
  const { corners, through, inside } = request
  const cornersIn = (view: View): Vector2[] => corners.map((corner) => view.toBuffer(corner))
  const maskIn = (view: View): Mask => new Mask(cornersIn(view), view.visible)
  const search: Search<Piece> = {
    takeView: () => core.viewAt(corners[0]),
    windowIn: (view) => maskIn(view).window,
    *find(query, draws) {
      const mask = maskIn(query.view)
      const touching = yield* searchRegion(query, draws, mask, through)
      return inside ? yield* keepInside(query, touching, cornersIn(query.view), mask) : touching
    },
  }
  const { units, complete, stats } = yield* runSearch<Piece, T>(core, request, search, false)
  return { units, complete, stats }
}
