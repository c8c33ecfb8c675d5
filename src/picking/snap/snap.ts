import type { Vector3 } from 'three'
import { isThin } from '../../scene/kinds/kindOf.ts'
import type { Steps } from '../../tasks/steps.ts'
import type { PickHit } from '../../units/hit.ts'
import { check } from '../../units/PickError.ts'
import type { Draw } from '../candidates/Draw.ts'
import { describeHit } from '../hits/describeHit.ts'
import type { CanvasPoint, QueryOptions } from '../Picker.ts'
import type { PickerCore } from '../PickerCore.ts'
import type { PointPicker } from '../pointPicker.ts'
import { readPickRequest, type FullPickRequest } from '../request/readRequest.ts'
import { requireCore, withPickerDefaults } from '../request/toolRequest.ts'
import type { Sample } from '../samples/Sample.ts'
import { runSearch, type Findings, type Search, type SearchQuery } from '../search/runSearch.ts'
import { searchWindow } from '../search/searchWindow.ts'
import { readCreaseAngle } from '../shape/Facets.ts'
import { aimAt, type Aim } from '../view/Aim.ts'
import type { View } from '../view/View.ts'
import { NEIGHBOURHOOD } from './PixelCover.ts'
import { Pointer } from './Pointer.ts'
import { SlicedCulling } from './SlicedCulling.ts'
import { SnapSearch, type ExactSample } from './SnapSearch.ts'

/** In the order in which they win. */
const KINDS = ['vertex', 'midpoint', 'edge', 'surface'] as const

export type SnapKind = (typeof KINDS)[number]

export interface SnapOptions extends Omit<QueryOptions, 'timeLimit'> {
  /** Tolerance in CSS pixels, up to 32. Default 12. */
  radius?: number
  /** The kinds to snap to. A vertex wins over a midpoint, that over an edge, and that over a surface. Default: all. */
  to?: readonly SnapKind[]
  /** Degrees. Where two triangles bend by more than this, there is an edge. Default 30. */
  creaseAngle?: number
}

export interface SnapRequest extends CanvasPoint, SnapOptions {}

export interface Snap<T = unknown> {
  kind: SnapKind
  /** In world space. */
  point: Vector3
  /** For a midpoint or an edge: the corners at the ends of the whole straight edge, in world space. */
  edge?: [Vector3, Vector3]
  /** The unit that the point lies on, as a hit at that point. */
  hit: PickHit<T>
  /** CSS pixels from the pointer. */
  pixelDistance: number
}

interface FullSnapRequest extends FullPickRequest {
  to: SnapKind[]
  /** Of `creaseAngle`. */
  leastCosine: number
}

type Snapped = Sample & Partial<ExactSample> & { kind: SnapKind }

function readSnapRequest(request: SnapRequest): FullSnapRequest {
  const { radius = 12, to = KINDS, creaseAngle = 30 } = request
  check('to', to, Array.isArray(to), `an array of some of '${KINDS.join(`', '`)}'`)
  to.forEach((kind, at) => check(`to[${at}]`, kind, KINDS.includes(kind), `one of '${KINDS.join(`', '`)}'`))
  const asPick = readPickRequest({ ...request, radius, depth: 1, timeLimit: undefined })
  return { ...asPick, to: [...to], leastCosine: readCreaseAngle(creaseAngle) }
}

/** Wider than the radius, since that is measured from the pointer and not from its pixel's centre. */
function widerAim(view: View, request: FullSnapRequest): Aim {
  return aimAt(view, request, request.radius + (NEIGHBOURHOOD + 1) / view.density)
}

function* findSurface(query: SearchQuery, draws: Draw[], request: FullSnapRequest): Steps<Findings<Snapped>> {
  const surfaces = draws.filter(({ object, material }) => !isThin(object, material))
  if (!surfaces.some(({ pickable }) => pickable)) return { found: [], complete: true, reports: [] }
  const findings = yield* searchWindow(query, surfaces, aimAt(query.view, request, request.radius), 1)
  return { ...findings, found: findings.found.map((sample) => ({ ...sample, kind: 'surface' })) }
}

function* findSnap(query: SearchQuery, draws: Draw[], request: FullSnapRequest): Steps<Findings<Snapped>> {
  const { to, radius, leastCosine } = request
  const reports: Findings<Snapped>['reports'] = []
  if (to.some((kind) => kind !== 'surface')) {
    const pointer = new Pointer(query.view, request, radius)
    const search = yield* SnapSearch.start(query, draws, pointer, widerAim(query.view, request), leastCosine)
    const finders = { vertex: search.findVertex(), midpoint: search.findMidpoint(), edge: search.findEdge() }
    for (const kind of ['vertex', 'midpoint', 'edge'] as const) {
      const sample = to.includes(kind) ? yield* finders[kind] : undefined
      if (sample) return { found: [{ ...sample, kind }], complete: true, reports: search.reports }
    }
    reports.push(...search.reports)
  }
  const onSurface = yield* findSurface(query, to.includes('surface') ? draws : [], request)
  return { ...onSurface, reports: [...reports, ...onSurface.reports] }
}

function* runSnap<T>(core: PickerCore, request: FullSnapRequest): Steps<Snap<T> | null> {
  const culling = new SlicedCulling()
  const search: Search<Snapped> = {
    takeView: () => core.viewAt(request),
    windowIn: (view) => widerAim(view, request).window,
    collect: (query, window) => culling.collect(query, window),
    *find(query, draws) {
      return yield* findSnap(query, yield* culling.finish(draws), request)
    },
  }
  const { found, units, view, facts } = yield* runSearch<Snapped, T>(core, request, search, false)
  if (found.length === 0) return null
  const [{ kind, point, edge, pixelDistance }] = found
  const hit = describeHit(found[0], units[0], view, facts)
  if (point) hit.point.copy(point)
  const snapped: Snap<T> = { kind, point: hit.point.clone(), hit, pixelDistance }
  if (edge) snapped.edge = [edge.start, edge.end]
  return snapped
}

/**
 * The corner, midpoint, edge or surface that a measuring or drawing tool should take for a pointer's position. Null
 * where there is none within the radius.
 */
export async function snap<T = unknown>(picker: PointPicker, request: SnapRequest): Promise<Snap<T> | null> {
  const core = requireCore('snap', picker)
  const full = readSnapRequest(withPickerDefaults(picker, request))
  return core.run(runSnap<T>(core, full), full.engine, full.signal)
}
