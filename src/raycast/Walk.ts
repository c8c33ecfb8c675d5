import { BatchedMesh, InstancedMesh, Line, LOD, Mesh, Object3D, Points, SkinnedMesh } from 'three'
import { boundsOf } from '../spatial/bounds.ts'
import { activeLevel, levelFrom } from '../spatial/lod.ts'
import { Planes } from '../spatial/Planes.ts'
import type { Drawable } from '../spatial/pose.ts'
import { skipMisses } from '../spatial/skipMisses.ts'
import { partOf } from '../units/part.ts'
import { pickOption } from '../units/pickOptions.ts'
import { castInstances, castMembers, castMesh } from './meshes.ts'
import { castOwn } from './ownRaycast.ts'
import { castLine, castPoints, localThreshold } from './pointsAndLines.ts'
import type { Search } from './Search.ts'

type Cast = (search: Search, object: never, seesHidden: boolean) => void

/** An object that the ray may meet, no nearer than `entry`. */
interface Candidate {
  object: Drawable
  cast: Cast
  seesHidden: boolean
  rank: number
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

function isHidden(object: Object3D | null): boolean {
  return object !== null && (!object.visible || isHidden(object.parent))
}

/** Goes through a scene for one search. Options are looked up only for the few objects near the ray. */
export class Walk {
  private readonly search: Search
  private readonly filter: ((object: Object3D) => boolean) | undefined
  private readonly recursive: boolean
  private readonly candidates: Candidate[] = []
  private readonly planes: Planes
  private rank = 0

  constructor(search: Search, recursive: boolean, filter?: (object: Object3D) => boolean) {
    this.search = search
    this.planes = new Planes().setFromRay(search.span.ray, 0)
    this.recursive = recursive
    this.filter = filter
  }

  run(roots: readonly Object3D[]): void {
    const { search, candidates } = this
    for (let at = 0; at < roots.length && !search.done; at++) {
      if (roots.length > 1) at = skipMisses(this.planes, roots, at)
      if (at < roots.length) this.visit(roots[at], isHidden(roots[at]))
    }
    if (search.goal === 'nearest') candidates.sort((a, b) => a.entry - b.entry)
    for (const { object, cast, seesHidden, rank, entry } of candidates) {
      if (entry > search.span.far) continue
      search.rank = rank
      cast(search, object as never, seesHidden)
    }
  }

  private visit(object: Object3D, hidden: boolean): void {
    const { search } = this
    const { children } = object
    let descends = this.recursive
    if (object.raycast === LOD.prototype.raycast) return this.visitLevels(object as LOD, hidden)
    if (object.raycast !== Object3D.prototype.raycast && object.layers.test(search.raycaster.layers)) {
      descends = this.test(object, hidden) && descends
    }
    if (!descends) return
    // A hidden object's children are visited too: any of them may be a hit area.
    for (let at = 0; at < children.length && !search.done; at++) {
      at = skipMisses(this.planes, children, at)
      if (at < children.length) this.visit(children[at], hidden || !children[at].visible)
    }
  }

  private visitLevels(lod: LOD, hidden: boolean): void {
    const { camera } = this.search.raycaster
    const shown = lod.levels.filter(({ object }) => object.visible)
    // Until it is first drawn, all levels of a LOD are visible.
    const active = camera
      ? activeLevel(lod, camera)
      : shown.length > 1
        ? levelFrom(lod, this.search.span.ray.origin)
        : shown[0]?.object
    for (const child of lod.children) {
      if (this.search.done) return
      if (child === active) this.visit(child, hidden)
      else if (this.recursive && !lod.levels.some(({ object }) => object === child)) {
        this.visit(child, hidden || !child.visible)
      }
    }
  }

  private accepts(object: Object3D): boolean {
    return !pickOption(object, 'disabled') && !partOf(object) && (!this.filter || this.filter(object))
  }

  private seesHidden(object: Object3D): boolean {
    return this.search.includeHidden || Boolean(pickOption(object, 'hitArea'))
  }

  /** Returns whether to go on to the object's children. */
  private test(object: Object3D, hidden: boolean): boolean {
    const { search } = this
    if (hidden && !this.seesHidden(object)) return true
    const cast = castFor(object)
    const entry = cast ? this.entryInto(object as Drawable, cast) : 0
    if (entry > search.span.far || entry === Infinity || !this.accepts(object)) return true
    const seesHidden = this.seesHidden(object)
    search.rank = ++this.rank
    if (!cast) return castOwn(search, object, seesHidden, (other) => this.accepts(other))
    if ((object as Drawable).geometry.index?.array === null) return true
    if (search.goal === 'any') cast(search, object as never, seesHidden)
    else this.candidates.push({ object: object as Drawable, cast, seesHidden, rank: this.rank, entry })
    return true
  }

  /** No hit on the object is nearer than this. Infinity where the ray misses its bounds. */
  private entryInto(object: Drawable, cast: Cast): number {
    if (cast === castInstances || cast === castMembers) return 0
    const { search } = this
    const box = boundsOf(object, cast === castMesh ? 0 : localThreshold(search.raycaster, object as Line))
    const { planes } = this
    const { elements } = object.matrixWorld
    return planes.touchesBox(box, elements) ? planes.depthOf(box, elements) : Infinity
  }
}
