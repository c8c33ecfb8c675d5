import type { Intersection, Object3D, Plane, Raycaster } from 'three'
import { unitOfIntersection } from '../scene/units.ts'
import type { RayHit } from '../units/hit.ts'
import { check } from '../units/PickError.ts'
import type { Unit } from '../units/unit.ts'
import { castScene } from './castScene.ts'
import { RaySearch, type Crossing, type Goal } from './RaySearch.ts'

export interface RaycastOptions {
  /** Also test descendants. Default true. */
  recursive?: boolean
  /** Objects it refuses are not hit; their children still may be. Default: all pass. */
  filter?: (object: Object3D) => boolean
  /** As `filter`, for one instance, point or feature. A query with it looks at every crossing. Default: all pass. */
  filterUnit?(this: void, unit: Unit): boolean
  /** Returns the object's owner, which gives hits their `owner` and `key`. Default: the object itself. */
  groupBy?: (object: Object3D) => Object3D | null | undefined
  /** Also hit objects, materials and batch members that are not visible. Default false. */
  includeHidden?: boolean
  /** Leave out what materials' clipping planes remove. Default false: a section plane blocks no line of sight. */
  clipping?: boolean
  /** With `clipping`, planes that cut every object, such as the renderer's. Default: none. */
  clippingPlanes?: readonly Plane[]
}

export interface RaycastAllOptions<T = unknown> extends RaycastOptions {
  /** An array to empty, fill and return. Default: a new one. */
  target?: RayHit<T>[] | Intersection[]
}

type Roots = Object3D | readonly Object3D[]

const NO_PLANES: readonly Plane[] = []

function run(goal: Goal, raycaster: Raycaster, objects: Roots, options: RaycastOptions): RaySearch {
  const { recursive = true, filter, filterUnit, groupBy } = options
  const { includeHidden = false, clipping = false, clippingPlanes = NO_PLANES } = options
  const roots: readonly Object3D[] = Array.isArray(objects) ? objects : [objects]
  check('raycaster', raycaster, !!raycaster?.ray, 'a three.js Raycaster')
  check('filter', filter, !filter || typeof filter === 'function', 'a function')
  check('filterUnit', filterUnit, !filterUnit || typeof filterUnit === 'function', 'a function')
  check('groupBy', groupBy, !groupBy || typeof groupBy === 'function', 'a function')
  check('clippingPlanes', clippingPlanes, Array.isArray(clippingPlanes), 'an array of planes')
  for (const root of roots) check('objects', root, root?.isObject3D, 'an Object3D or an array of them')
  const search = new RaySearch(raycaster, goal, clipping ? { clippingPlanes } : undefined, includeHidden)
  // A ray with no direction, as between two equal points, meets nothing.
  if (search.span.ray.direction.lengthSq() > 0) castScene(search, roots, recursive, filter)
  return search
}

function withUnit<T>(hit: Crossing, { groupBy }: RaycastOptions): RayHit<T> {
  return Object.assign(hit, unitOfIntersection<T>(hit, groupBy?.(hit.object)))
}

/** `filterUnit` runs after the search, whose scratch values a query made from within it would disturb. */
function allHits<T>(raycaster: Raycaster, objects: Roots, options: RaycastOptions): RayHit<T>[] {
  const crossings = run('all', raycaster, objects, options).crossings()
  const hits = crossings.map((crossing) => withUnit<T>(crossing, options))
  const { filterUnit } = options
  return filterUnit ? hits.filter((hit) => filterUnit(hit)) : hits
}

/** Every surface crossing, nearest first. */
export function raycastAll<T = unknown>(
  raycaster: Raycaster,
  objects: Object3D | readonly Object3D[],
  options: RaycastAllOptions<T> = {},
): RayHit<T>[] {
  const { target = [] } = options as { target?: RayHit<T>[] }
  check('target', target, Array.isArray(target), 'an array')
  const hits = allHits<T>(raycaster, objects, options)
  target.length = 0
  for (const hit of hits) target.push(hit)
  return target
}

/** The first hit that `raycastAll` would give, or null, without testing what lies behind it. */
export function raycastNearest<T = unknown>(
  raycaster: Raycaster,
  objects: Object3D | readonly Object3D[],
  options: RaycastOptions = {},
): RayHit<T> | null {
  if (options.filterUnit) return allHits<T>(raycaster, objects, options)[0] ?? null
  const [nearest] = run('nearest', raycaster, objects, options).crossings()
  return nearest ? withUnit(nearest, options) : null
}

/** Whether the ray hits anything. Stops at the first surface that it finds. */
export function raycastAny(
  raycaster: Raycaster,
  objects: Object3D | readonly Object3D[],
  options: RaycastOptions = {},
): boolean {
  if (options.filterUnit) return allHits(raycaster, objects, options).length > 0
  return run('any', raycaster, objects, options).done
}
