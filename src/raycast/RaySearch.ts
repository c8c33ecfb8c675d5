import type { Intersection, Material, Object3D, Plane, Raycaster, Vector3 } from 'three'
import { clippersOf, isClipped } from '../scene/clipping.ts'
import { compareInScene } from '../scene/sceneOrder.ts'
import type { Span } from '../spatial/LocalRay.ts'

export type Goal = 'all' | 'nearest' | 'any'

/** A hit before it is given its unit. */
export interface Crossing extends Intersection {
  worldNormal?: Vector3
}

/** An object's turn in the walk. */
export interface Turn {
  object: Object3D
  rank: number
  /** Within one rigid model, ranks follow the ray and not the scene graph. */
  searchedModel: Object3D | undefined
}

interface Found {
  hit: Crossing
  turn: Turn
}

function byTurn(a: Turn, b: Turn): number {
  if (a === b) return 0
  const inOneModel = a.searchedModel !== undefined && a.searchedModel === b.searchedModel
  return (inOneModel && compareInScene(a.object, b.object)) || a.rank - b.rank
}

/** At equal distances, the order in which three's Raycaster would have come upon them. */
function byDistance({ hit: a, turn: first }: Found, { hit: b, turn: second }: Found): number {
  return (
    a.distance - b.distance ||
    byTurn(first, second) ||
    (a.instanceId ?? a.batchId ?? 0) - (b.instanceId ?? b.batchId ?? 0) ||
    (a.faceIndex ?? a.index ?? 0) - (b.faceIndex ?? b.index ?? 0)
  )
}

/** One query under way: how far it still looks, and what it has found. */
export class RaySearch {
  readonly raycaster: Raycaster
  readonly goal: Goal
  /** The planes that clip every object, where clipping counts at all. */
  readonly clipping: { clippingPlanes: readonly Plane[] } | undefined
  readonly includeHidden: boolean
  /** An object of its own, since local rays keep it after the query and must not keep the scene. */
  readonly span: Span
  /** True once nothing further could change the answer. */
  done = false
  /** Of the object now being tested. */
  turn!: Turn
  private readonly found: Found[] = []

  constructor(raycaster: Raycaster, goal: Goal, clipping: RaySearch['clipping'], includeHidden: boolean) {
    this.raycaster = raycaster
    this.goal = goal
    this.clipping = clipping
    this.includeHidden = includeHidden
    const { ray, near, far } = raycaster
    this.span = { ray, near, far }
    if (Math.abs(ray.direction.lengthSq() - 1) > 1e-12) (this.span.ray = ray.clone()).direction.normalize()
  }

  /** Takes a crossing at `point`, in world space. `describe` runs only if the hit is needed. Returns `done`. */
  offer(
    distance: number,
    point: Vector3,
    object: Object3D,
    material: Material | undefined,
    describe: () => Crossing,
  ): boolean {
    if (!(distance >= this.span.near && distance <= this.span.far)) return false
    if (this.clipping && isClipped(point, clippersOf(object, material, this.clipping))) return false
    if (this.goal === 'any') return (this.done = true)
    const found = { hit: describe(), turn: this.turn }
    if (this.goal === 'all' || this.found.length === 0) this.found.push(found)
    else if (byDistance(found, this.found[0]) < 0) this.found[0] = found
    if (this.goal === 'nearest') this.span.far = distance
    return false
  }

  /** Nearest first. */
  crossings(): Crossing[] {
    return this.found.sort(byDistance).map(({ hit }) => hit)
  }
}
