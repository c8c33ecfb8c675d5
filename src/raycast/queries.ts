import type { Intersection, Line, Mesh, Object3D, Points, Raycaster } from 'three'
import type { RayHit } from '../units/hit.ts'
import { check } from '../units/PickError.ts'
import { createUnit, featureAttribute, type UnitIds } from '../units/unit.ts'
import { Search, type Crossing, type Goal } from './Search.ts'
import { Walk } from './Walk.ts'

export interface RaycastOptions {
  /** Also test descendants. Default true. */
  recursive?: boolean
  /** Objects it refuses are not hit; their children still may be. Default: all pass. */
  filter?: (object: Object3D) => boolean
  /** Also hit objects, materials and batch members that are not visible. Default false. */
  includeHidden?: boolean
  /** Leave out what materials' clipping planes remove. Default false: a section plane blocks no line of sight. */
  clipping?: boolean
}

export interface RaycastAllOptions<T = unknown> extends RaycastOptions {
  /** An array to empty, fill and return. Default: a new one. */
  target?: RayHit<T>[] | Intersection[]
}

type Roots = Object3D | readonly Object3D[]

function run(goal: Goal, raycaster: Raycaster, objects: Roots, options: RaycastOptions): Search {
  const { recursive = true, filter, includeHidden = false, clipping = false } = options
  const roots: readonly Object3D[] = Array.isArray(objects) ? objects : [objects]
  check('raycaster', raycaster, !!raycaster?.ray, 'a three.js Raycaster')
  check('filter', filter, !filter || typeof filter === 'function', 'a function')
  for (const root of roots) check('objects', root, root?.isObject3D, 'an Object3D or an array of them')
  const search = new Search(raycaster, goal, clipping, includeHidden)
  // A ray with no direction, as between two equal points, meets nothing.
  if (search.span.ray.direction.lengthSq() > 0) new Walk(search, recursive, filter).run(roots)
  return search
}

function firstVertex({ object, face, index }: Crossing): number | undefined {
  if (face || index === undefined) return face?.a
  // A line's `index` counts elements, and a point's is the vertex itself.
  return (object as Line).isLine ? ((object as Line).geometry.index?.getX(index) ?? index) : index
}

function withUnit<T>(hit: Crossing): RayHit<T> {
  const { object, instanceId, batchId, index } = hit
  const ids: UnitIds = {}
  if (instanceId !== undefined) ids.instanceId = instanceId
  if (batchId !== undefined) ids.batchId = batchId
  if (index !== undefined && (object as Points).isPoints) ids.index = index
  const { geometry } = object as Partial<Mesh>
  const features = geometry && featureAttribute(geometry)
  if (features?.array) {
    const vertex = firstVertex(hit)
    if (vertex !== undefined) ids.featureId = features.getX(vertex)
  }
  return Object.assign(hit, createUnit<T>(object, ids))
}

/** Every surface crossing, nearest first. */
export function raycastAll<T = unknown>(
  raycaster: Raycaster,
  objects: Object3D | readonly Object3D[],
  options: RaycastAllOptions<T> = {},
): RayHit<T>[] {
  const { target = [] } = options as { target?: RayHit<T>[] }
  check('target', target, Array.isArray(target), 'an array')
  const crossings = run('all', raycaster, objects, options).crossings()
  target.length = 0
  for (const crossing of crossings) target.push(withUnit(crossing))
  return target
}

/** The first hit that `raycastAll` would give, or null, without testing what lies behind it. */
export function raycastNearest<T = unknown>(
  raycaster: Raycaster,
  objects: Object3D | readonly Object3D[],
  options: RaycastOptions = {},
): RayHit<T> | null {
  const [nearest] = run('nearest', raycaster, objects, options).crossings()
  return nearest ? withUnit(nearest) : null
}

/** Whether the ray hits anything. Stops at the first surface that it finds. */
export function raycastAny(
  raycaster: Raycaster,
  objects: Object3D | readonly Object3D[],
  options: RaycastOptions = {},
): boolean {
  return run('any', raycaster, objects, options).done
}
