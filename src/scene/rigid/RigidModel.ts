import { Matrix4, type Object3D } from 'three'
import { BoxSet, type BoxIndex } from '../../spatial/BoxSet.ts'
import { startJob, stopJob, type Job } from '../../tasks/background.ts'
import { ownPickOptions, pickOption } from '../../units/pickOptions.ts'
import { isDrawn, isLine } from '../drawn.ts'
import { notePlace } from '../sceneOrder.ts'
import { hasOwnRaycast, isAffine, isInStep, lastingBoxOf, leadsOwnLife } from './placement.ts'
import {
  searchAlongRay,
  searchInFrustum,
  type FrustumQuery,
  type RayQuery,
  type Reach,
  type Touched,
} from './searches.ts'
import { replaceWithLast, StyleReview } from './StyleReview.ts'

/** An object whose children the model follows. */
export interface Entry {
  readonly object: Object3D
  /** The nearest setting, or Infinity. */
  readonly boundsPadding: number
  /** Where its box is, if it has one. */
  index: BoxIndex<Entry> | undefined
  slot: number
  placeInBoxed: number
}

/** The most objects that a query takes in before it leaves the rest to the background: some 20 ms of work. */
const MOST_FOR_A_QUERY = 1 << 14
const MOST_FOR_A_STEP = 1 << 9

/**
 * The descendants of a rigid object. Meshes and lines are _boxed_ in its space, so that a query can pass over
 * them unread. Visibility, layers and most options play no part here: a query reads them for what it reaches.
 */
export class RigidModel implements Job {
  readonly notBefore = 0
  readonly root: Object3D
  readonly worldToModel = new Matrix4()
  readonly meshes = new BoxSet<Entry>()
  /** Apart from the meshes, since rays hit them from a distance. */
  readonly lines = new BoxSet<Entry>()
  /** What every query must visit, since it has no box or is a branch. */
  readonly unboxed = new Set<Object3D>()
  /** What every ray must visit besides. */
  readonly ownRaycasts = new Set<Object3D>()
  /** The last search of a frustum, until a box comes or goes. */
  lastTouched: Touched | undefined
  private readonly entries = new Map<Object3D, Entry>()
  private readonly boxed: Entry[] = []
  private readonly reviews = new Map<boolean, StyleReview>()
  /** Added or moved since the last query. */
  private readonly changed = new Set<Object3D>()
  /** Still to be taken in. Their children follow them. */
  private readonly pending: Object3D[] = []
  /** Branches whose world matrices are out of date, so that their boxes cannot be told yet. */
  private readonly outOfStep = new Set<Object3D>()
  /** The root's world matrix when its descendants were last seen to have followed it. */
  private followed: Matrix4 | undefined
  private rootPadding = NaN

  constructor(root: Object3D) {
    this.root = root
  }

  /** How many objects it follows. */
  get size(): number {
    return this.entries.size
  }

  /** Whether the model knows nothing of what lies beneath this object, which must then be walked. */
  isBranch(object: Object3D): boolean {
    return !this.entries.has(object)
  }

  /** One for each engine, since shaders move nothing for the CPU. */
  reviewFor(seesShaders: boolean): StyleReview {
    let review = this.reviews.get(seesShaders)
    if (!review) this.reviews.set(seesShaders, (review = new StyleReview(this.boxed)))
    return review
  }

  /** Call it before each query, with the root's `boundsPadding`. Returns whether the boxes can answer now. */
  catchUp(boundsPadding: number): boolean {
    if (!this.followRoot()) return false
    this.takeChanges(boundsPadding)
    if (this.pending.length === 0 || this.takeIn(MOST_FOR_A_QUERY)) return true
    startJob(this)
    return false
  }

  /** Reaches near objects first. Like `searchInFrustum`, it returns false where a plain walk is quicker. */
  searchAlongRay(query: RayQuery, reach: Reach): boolean {
    return searchAlongRay(this, query, reach)
  }

  /** Reaches objects in the order of the scene graph. */
  searchInFrustum(query: FrustumQuery, reach: Reach): boolean {
    return searchInFrustum(this, query, reach)
  }

  markMoved(object: Object3D): void {
    // Within a branch, and before the first query, there is no box to put right.
    const holder = object === this.root ? object : object.parent
    if (holder && this.entries.has(holder)) this.changed.add(object)
  }

  release(): void {
    for (const object of this.entries.keys()) this.forgetOne(object)
    this.pending.length = 0
    this.meshes.release()
    this.lines.release()
    stopJob(this)
  }

  work(): boolean {
    return !this.followRoot() || this.takeIn(MOST_FOR_A_STEP)
  }

  /** All that the first query would leave to the background. */
  *jobs(): Generator<Job> {
    this.takeChanges(pickOption(this.root, 'boundsPadding') ?? Infinity)
    yield this
    yield* this.meshes.indexes()
    yield* this.lines.indexes()
  }

  /** False while the root is flattened, or has a new world matrix that its descendants have not been given. */
  private followRoot(): boolean {
    const { matrixWorld } = this.root
    if (this.followed?.equals(matrixWorld)) return true
    const isSolid = Math.abs(matrixWorld.determinant()) > 1e-6 * matrixWorld.getMaxScaleOnAxis() ** 3
    if (!isSolid || !isAffine(matrixWorld)) return false
    // `getWorldPosition` and the like update one chain of ancestors and leave the rest for the next frame.
    const { boxed } = this
    const samples = boxed.length > 0 ? [boxed[0], boxed[boxed.length >> 1], boxed[boxed.length - 1]] : []
    if (!samples.every(({ object }) => this.isChainInStep(object, new Set()))) return false
    this.followed = matrixWorld.clone()
    this.worldToModel.copy(matrixWorld).invert()
    return true
  }

  /** `known` holds the parents that have been found in step, and gains those that are found now. */
  private isChainInStep(object: Object3D, known: Set<Object3D>): boolean {
    const { parent } = object
    if (object === this.root) return true
    if (!parent || !isInStep(object, parent)) return false
    if (!known.has(parent) && this.isChainInStep(parent, known)) known.add(parent)
    return known.has(parent)
  }

  private takeChanges(boundsPadding: number): void {
    const { root, changed, outOfStep, pending } = this
    if (boundsPadding !== this.rootPadding) changed.add(root)
    this.rootPadding = boundsPadding
    if (changed.size === 0 && outOfStep.size === 0) return
    for (const object of changed) {
      this.forget(object)
      pending.push(object)
    }
    const known = new Set<Object3D>()
    for (const object of outOfStep) {
      if (!this.isChainInStep(object, known)) continue
      this.forgetOne(object)
      pending.push(object)
    }
  }

  /** Returns whether nothing is pending any more. */
  private takeIn(most: number): boolean {
    const { root, pending, entries } = this
    const known = new Set<Object3D>()
    for (let taken = 0; taken < most; taken++) {
      const object = pending.pop()
      if (!object) break
      const above = object.parent ? entries.get(object.parent) : undefined
      if (entries.has(object)) continue
      if (object === root) this.follow(root, this.rootPadding)
      // With no entry above it, it has left the model or lies within a branch.
      else if (!above) continue
      else if (leadsOwnLife(object)) this.unboxed.add(object)
      else if (this.isChainInStep(object, known)) this.take(object, above)
      else for (const set of [this.unboxed, this.outOfStep]) set.add(object)
    }
    return pending.length === 0
  }

  private take(object: Object3D, above: Entry): void {
    const entry = this.follow(object, ownPickOptions(object)?.boundsPadding ?? above.boundsPadding)
    if (hasOwnRaycast(object)) this.ownRaycasts.add(object)
    if (!isDrawn(object)) return
    const box = lastingBoxOf(object, this.worldToModel, entry.boundsPadding)
    if (!box) return void this.unboxed.add(object)
    const boxes = isLine(object) ? this.lines : this.meshes
    boxes.add(entry, box)
    this.lastTouched = undefined
    entry.placeInBoxed = this.boxed.push(entry) - 1
    for (const review of this.reviews.values()) review.add(entry)
  }

  private follow(object: Object3D, boundsPadding: number): Entry {
    const entry = { object, boundsPadding, index: undefined, slot: 0, placeInBoxed: 0 }
    this.entries.set(object, entry)
    object.addEventListener('childadded', this.onAdded)
    // Most objects never have children, and so need no second listener.
    if (object.children.length > 0) object.addEventListener('childremoved', this.onRemoved)
    object.children.forEach((child, place) => {
      notePlace(child, place)
      this.pending.push(child)
    })
    return entry
  }

  private forget(object: Object3D): void {
    object.traverse((each) => this.forgetOne(each))
  }

  private forgetOne(object: Object3D): void {
    const { boxed, entries } = this
    for (const set of [this.unboxed, this.ownRaycasts, this.changed, this.outOfStep]) set.delete(object)
    const entry = entries.get(object)
    if (!entry) return
    entries.delete(object)
    object.removeEventListener('childadded', this.onAdded)
    object.removeEventListener('childremoved', this.onRemoved)
    if (!entry.index) return
    entry.index.remove(entry)
    this.lastTouched = undefined
    for (const review of this.reviews.values()) review.remove(entry)
    boxed[boxed.length - 1].placeInBoxed = entry.placeInBoxed
    replaceWithLast(boxed, entry.placeInBoxed)
  }

  private readonly onAdded = ({ child, target }: { child: Object3D; target: Object3D }): void => {
    target.addEventListener('childremoved', this.onRemoved)
    notePlace(child, target.children.length - 1)
    this.changed.add(child)
  }

  private readonly onRemoved = ({ child }: { child: Object3D }): void => this.forget(child)
}
