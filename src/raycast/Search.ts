import type { ClippingGroup } from 'three/webgpu'
import type { Intersection, Material, Object3D, Plane, Raycaster, Vector3 } from 'three'
import type { Span } from '../spatial/Probe.ts'

export type Goal = 'all' | 'nearest' | 'any'

/** A hit before it is given its unit. */
export interface Crossing extends Intersection {
  worldNormal?: Vector3
}

interface Found {
  hit: Crossing
  /** The place of the object in the walk. */
  rank: number
}

/** At equal distances, the order in which three's Raycaster would have come upon them. */
function byDistance({ hit: a, rank: first }: Found, { hit: b, rank: second }: Found): number {
  return (
    a.distance - b.distance ||
    first - second ||
    (a.instanceId ?? a.batchId ?? 0) - (b.instanceId ?? b.batchId ?? 0) ||
    (a.faceIndex ?? a.index ?? 0) - (b.faceIndex ?? b.index ?? 0)
  )
}

function cuts(source: Partial<Material | ClippingGroup> | undefined, point: Vector3): boolean {
  const planes = source?.clippingPlanes
  if (!planes?.length) return false
  const behind = (plane: Plane): boolean => plane.distanceToPoint(point) < 0
  return source?.clipIntersection ? planes.every(behind) : planes.some(behind)
}

function isClipped(point: Vector3, object: Object3D, material: Material | undefined): boolean {
  for (let node: Object3D | null = object; node; node = node.parent) {
    const group = node as ClippingGroup
    if (group.isClippingGroup && group.enabled && cuts(group, point)) return true
  }
  return cuts(material, point)
}

/** One query under way: how far it still looks, and what it has found. */
export class Search {
  readonly raycaster: Raycaster
  readonly goal: Goal
  readonly clipping: boolean
  readonly includeHidden: boolean
  /** An object of its own, since probes keep it after the query and must not keep the scene. */
  readonly span: Span
  /** True once nothing further could change the answer. */
  done = false
  /** The place in the walk of the object now being tested. */
  rank = 0
  private readonly found: Found[] = []

  constructor(raycaster: Raycaster, goal: Goal, clipping: boolean, includeHidden: boolean) {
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
    if (this.clipping && isClipped(point, object, material)) return false
    if (this.goal === 'any') return (this.done = true)
    const found = { hit: describe(), rank: this.rank }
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
