import type { Steps } from '../tasks/steps.ts'
import { emptyBox, type Box } from './box.ts'

/** Numbered things that each have a box. */
export interface Items {
  /** Grows `box` to hold the item. */
  grow(item: number, box: Box): void
}

/** Each step yields its cost, where testing one item in a scan costs 1. */
export type TreeWork<Result = void> = Steps<Result, number>

/** Words in a node: its box, its first child or first place in `order`, and its item count (0 if inner). */
export const NODE = 8
export const FIRST = 6
export const SIZE = 7
/** No tree is deeper, which bounds the stack of a walk. */
export const MAX_DEPTH = 80

const LEAF_SIZE = 5
const SAMPLES = 32
const STEP = 1 << 14
/** Moves a side of a box out by more than storing it as a float32 can move it in. */
const OUTWARD = 2e-7

const box = new Float64Array(6)

/**
 * A bounding volume hierarchy in flat arrays. Siblings lie side by side, after their parent. Its shape is
 * right for any positions of the items, so after they move only the boxes must be fitted again.
 */
export class Tree {
  /** Item numbers, leaf by leaf. */
  readonly order: Uint32Array
  readonly links: Uint32Array
  /** The memory of `links`, read as floats. */
  readonly boxes: Float32Array
  /** The summed sides of all leaves, which grows as moving items leave their neighbours. */
  spread = 0

  constructor(order: Uint32Array, links: Uint32Array) {
    this.order = order
    this.links = links
    this.boxes = new Float32Array(links.buffer)
  }

  *fit(items: Items): TreeWork {
    this.spread = 0
    for (let end = this.links.length; end > 0; end -= STEP) {
      const start = Math.max(0, end - STEP)
      this.fitNodes(items, start, end)
      yield (end - start) / 2
    }
  }

  private fitNodes(items: Items, start: number, end: number): void {
    const { order, links, boxes } = this
    let spread = 0
    for (let node = end - NODE; node >= start; node -= NODE) {
      const first = links[node + FIRST]
      const size = links[node + SIZE]
      if (size === 0) {
        for (let low = 0, high = 3; low < 3; low++, high++) {
          boxes[node + low] = Math.min(boxes[first + low], boxes[first + NODE + low])
          boxes[node + high] = Math.max(boxes[first + high], boxes[first + NODE + high])
        }
        continue
      }
      emptyBox(box)
      for (let at = first; at < first + size; at++) items.grow(order[at], box)
      for (let low = 0, high = 3; low < 3; low++, high++) {
        boxes[node + low] = box[low] * (box[low] > 0 ? 1 - OUTWARD : 1 + OUTWARD)
        boxes[node + high] = box[high] * (box[high] > 0 ? 1 + OUTWARD : 1 - OUTWARD)
        if (box[high] > box[low]) spread += box[high] - box[low]
      }
    }
    this.spread += spread
  }
}

/** Holds the items' centres while a tree is built, in the same order as their numbers. */
class Sorter {
  readonly order: Uint32Array
  private readonly centers: Float32Array
  private axis = 0
  private pivot = 0

  constructor(count: number) {
    this.order = new Uint32Array(count)
    this.centers = new Float32Array(count * 3)
  }

  locate(items: Items, start: number, end: number): void {
    for (let item = start; item < end; item++) {
      items.grow(item, emptyBox(box))
      this.order[item] = item
      for (let axis = 0; axis < 3; axis++) this.centers[item * 3 + axis] = (box[axis] + box[axis + 3]) / 2
    }
  }

  /** Chooses the middle of the longest side, judged from a sample. */
  chooseCut(start: number, end: number): void {
    const { centers } = this
    const stride = Math.ceil((end - start) / SAMPLES) * 3
    let longest = -1
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity
      let high = -Infinity
      for (let at = start * 3 + axis; at < end * 3; at += stride) {
        if (centers[at] < low) low = centers[at]
        if (centers[at] > high) high = centers[at]
      }
      if (high - low > longest) {
        longest = high - low
        this.axis = axis
        this.pivot = (low + high) / 2
      }
    }
  }

  /** Moves the items of a range that lie before the cut to `middle` and on. Returns the new middle. */
  partition(start: number, end: number, middle: number): number {
    const { order, centers, axis, pivot } = this
    for (let at = start; at < end; at++) {
      if (!(centers[at * 3 + axis] < pivot)) continue
      const item = order[at]
      order[at] = order[middle]
      order[middle] = item
      for (let a = at * 3, b = middle * 3; a < at * 3 + 3; a++, b++) {
        const value = centers[a]
        centers[a] = centers[b]
        centers[b] = value
      }
      middle++
    }
    return middle
  }
}

/** Sorts items into a tree whose boxes are yet to be fitted. */
export function* buildTree(items: Items, count: number): TreeWork<Tree> {
  const sorter = new Sorter(count)
  for (let start = 0; start < count; start += STEP) {
    const end = Math.min(count, start + STEP)
    sorter.locate(items, start, end)
    yield end - start
  }

  // Two words a node until their number is known. There are fewer than two nodes an item.
  const pairs = new Uint32Array(count * 4)
  pairs[1] = count
  // The node after the root is left empty, so that each pair of siblings shares one line of the cache.
  let nodes = 2
  let work = 0
  const pending = [0, 0]
  while (pending.length > 0) {
    const depth = pending.pop()!
    const node = pending.pop()!
    const start = pairs[node * 2]
    const end = start + pairs[node * 2 + 1]
    let middle = start
    sorter.chooseCut(start, end)
    for (let from = start; from < end; from += STEP) {
      const to = Math.min(end, from + STEP)
      middle = sorter.partition(from, to, middle)
      work += to - from + SAMPLES
      if (work < STEP) continue
      yield work / 2
      work = 0
    }
    // Halving the count ends any run of lopsided cuts within 32 levels.
    if (middle === start || middle === end || depth >= MAX_DEPTH - 32) middle = (start + end) >>> 1
    pairs[node * 2] = nodes * NODE
    pairs[node * 2 + 1] = 0
    for (let side = 0; side < 2; side++, nodes++) {
      pairs[nodes * 2] = side ? middle : start
      pairs[nodes * 2 + 1] = side ? end - middle : middle - start
      if (pairs[nodes * 2 + 1] > LEAF_SIZE) pending.push(nodes, depth + 1)
    }
  }

  const links = new Uint32Array(nodes * NODE)
  for (let node = 0; node < nodes; node++) {
    links[node * NODE + FIRST] = pairs[node * 2]
    links[node * NODE + SIZE] = pairs[node * 2 + 1]
    if (node % STEP === STEP - 1) yield STEP
  }
  return new Tree(sorter.order, links)
}
