import { currentTurn, startJob, stopJob, type Job } from '../tasks/background.ts'
import type { Deadline } from '../tasks/Deadline.ts'
import type { Box } from './box.ts'
import type { Planes } from './Planes.ts'
import { buildTree, FIRST, NODE, SIZE, type Items, type Tree, type TreeWork } from './Tree.ts'

/** Takes an item's number. Returns true to end the search. */
export type Visit = (item: number) => boolean | void

/** Fewer items are scanned as fast as a tree is walked. */
export const SMALLEST_TREE = 64
/** Milliseconds that edited data must rest before the background works on it. */
export const REST = 100
/** Scans in one go that pay nothing towards a tree. */
const FREE_SCANS = 2
/** Fitting a tree costs about this many scans. */
const FIT_COST = 5
/** The most items whose tree is fitted in one go, which takes a few milliseconds. */
const QUICK_FIT = 1 << 17
/** Items that are scanned between looks at the clock: a few milliseconds' worth. */
const SCAN_BETWEEN_CHECKS = 1 << 18
const NODES_BETWEEN_CHECKS = 1 << 14
/** A tree whose leaves have grown by this factor is built anew. */
const WORN = 2

/**
 * Answers from a tree while that is current, and from a linear scan while it is not.
 *
 * Trees are built and fitted in the background, once the data rests. Code that asks again and again without
 * letting the event loop turn pays for the tree itself, in rising instalments, so it never loses much more
 * than the scans would have cost. Data that changes between single queries stays on the scan.
 */
export abstract class LiveIndex implements Items, Job {
  count = 0
  notBefore = 0
  private tree: Tree | undefined
  private fitted = false
  private freshSpread = 0
  private building: TreeWork<Tree> | undefined
  private fitting: TreeWork | undefined
  /** How many items the tree holds or, while it is built, will hold. */
  private capacity = 0
  private queries = 0
  private scans = 0
  private turn = 0
  private inDemand = false

  abstract grow(item: number, box: Box): void

  /** Errs towards true. */
  abstract touches(planes: Planes, item: number): boolean

  /** Visits the items from `start` up to `end` that may touch `planes`, in order. Returns whether a visit ended it. */
  abstract scan(planes: Planes, start: number, end: number, visit: Visit): boolean

  /** A bit for each item of a leaf, from the lowest, that a ray's `planes` may touch. It errs towards all. */
  sift(_planes: Planes, _order: Uint32Array, _start: number, _end: number): number {
    return ~0
  }

  /**
   * For one query: the tree if it is current, else the caller scans. It may hold items from `count` up. A query
   * that is `hurried` leaves all work on the tree to the background.
   */
  currentTree(hurried = false): Tree | undefined {
    if (this.count < SMALLEST_TREE) return undefined
    this.queries++
    if (!this.fitted && hurried) startJob(this)
    else if (!this.fitted) this.payInstalment()
    return this.fitted ? this.tree : undefined
  }

  /** The items from `start` on that may touch `planes`, in ascending order. A long scan throws at the deadline. */
  touched(planes: Planes, start = 0, deadline?: Deadline): Uint32Array {
    const found: number[] = []
    const tree = this.currentTree(deadline !== undefined)
    if (!tree) {
      for (let from = start; from < this.count; from += SCAN_BETWEEN_CHECKS) {
        if (from > start) deadline?.check()
        const end = Math.min(from + SCAN_BETWEEN_CHECKS, this.count)
        this.scan(planes, from, end, (item) => void found.push(item))
      }
      return new Uint32Array(found)
    }
    const { boxes, links, order } = tree
    const pending = [0]
    for (let node = pending.pop(), visits = 1; node !== undefined; node = pending.pop(), visits++) {
      if (visits % NODES_BETWEEN_CHECKS === 0) deadline?.check()
      if (!planes.touchesNode(boxes, node)) continue
      const first = links[node + FIRST]
      const size = links[node + SIZE]
      if (size === 0) pending.push(first, first + NODE)
      for (let at = first; at < first + size; at++) {
        const item = order[at]
        if (item >= start && item < this.count && this.touches(planes, item)) found.push(item)
      }
    }
    return new Uint32Array(found).sort()
  }

  work(cost: number): boolean {
    while (!this.fitted && this.count >= SMALLEST_TREE) {
      if (cost <= 0) return false
      cost -= this.tree ? this.fitSome(this.tree) : this.buildSome()
    }
    stopJob(this)
    return true
  }

  /** Frees the tree. The index still answers, and builds another if it is used again. */
  release(): void {
    this.tree = this.building = this.fitting = undefined
    this.fitted = false
    this.capacity = 0
    stopJob(this)
  }

  /** Called before each query, with the number of items and whether any of them may have moved. */
  protected update(count: number, moved: boolean): void {
    const outgrown = count > this.capacity && this.capacity > 0
    // Fitting reads every item of the tree, and those past the count may be gone.
    if (outgrown || (moved && count < this.capacity)) this.release()
    if (moved || outgrown) {
      if (this.queries > 0) this.notBefore = performance.now() + REST
      this.inDemand = this.queries > FIT_COST
      this.fitted = false
      this.fitting = undefined
      this.queries = this.scans = 0
    }
    this.count = count
  }

  private payInstalment(): void {
    if (this.turn !== currentTurn()) this.scans = 0
    this.turn = currentTurn()
    const fitNow = this.inDemand && this.tree && this.count <= QUICK_FIT
    const scans = fitNow ? FIT_COST : ++this.scans - FREE_SCANS
    if (!this.work(scans * this.count)) startJob(this)
  }

  private buildSome(): number {
    if (!this.building) {
      this.capacity = this.count
      this.building = buildTree(this, this.count)
    }
    const step = this.building.next()
    if (!step.done) return step.value
    this.building = undefined
    this.tree = step.value
    this.freshSpread = NaN
    return 0
  }

  private fitSome(tree: Tree): number {
    const step = (this.fitting ??= tree.fit(this)).next()
    if (!step.done) return step.value
    this.fitting = undefined
    if (Number.isNaN(this.freshSpread)) this.freshSpread = tree.spread
    if (tree.spread > WORN * this.freshSpread) this.tree = undefined
    else this.fitted = true
    return 0
  }
}
