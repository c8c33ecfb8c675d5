import { emptyBox, growByPoint, type Box } from './box.ts'
import { LiveIndex, REST, type Visit } from './LiveIndex.ts'
import type { Planes } from './Planes.ts'

/** Something in a `BoxSet`, which keeps these two fields. */
interface Boxed {
  index: BoxIndex<this> | undefined
  slot: number
}

/** The recent index may always hold this many, and otherwise this share of what the main one holds. */
const FEW_RECENT = 256
const RECENT_SHARE = 1 / 8

const copied = new Float64Array(6)

/** Things with a box each, in numbered slots. Emptying a slot leaves the tree as it is. */
export class BoxIndex<Thing extends Boxed> extends LiveIndex {
  readonly things: (Thing | undefined)[] = []
  private boxes = new Float32Array(0)
  private readonly emptySlots: number[] = []

  get size(): number {
    return this.things.length - this.emptySlots.length
  }

  /** The box is rounded to float32, so it must have room to spare. */
  add(thing: Thing, box: Box): void {
    const slot = this.emptySlots.pop() ?? this.things.length
    if (slot * 6 === this.boxes.length) {
      const { boxes } = this
      this.boxes = new Float32Array(2 * boxes.length + 6)
      this.boxes.set(boxes)
    }
    for (let side = 0; side < 6; side++) this.boxes[slot * 6 + side] = box[side]
    this.things[slot] = thing
    thing.index = this
    thing.slot = slot
    this.update(this.things.length, true)
  }

  remove(thing: Thing): void {
    this.things[thing.slot] = thing.index = undefined
    this.emptySlots.push(thing.slot)
  }

  grow(slot: number, box: Box): void {
    const { boxes } = this
    const at = slot * 6
    growByPoint(box, boxes[at], boxes[at + 1], boxes[at + 2])
    growByPoint(box, boxes[at + 3], boxes[at + 4], boxes[at + 5])
  }

  touches(planes: Planes, slot: number): boolean {
    return planes.touchesNode(this.boxes, slot * 6)
  }

  scan(planes: Planes, start: number, end: number, visit: Visit): boolean {
    for (let slot = start; slot < end; slot++) if (this.touches(planes, slot) && visit(slot)) return true
    return false
  }
}

/**
 * Things with a box each, which come and go. Newcomers wait in a small index of their own, so that a few edits
 * cost the main one no new tree.
 */
export class BoxSet<Thing extends Boxed> {
  private main = new BoxIndex<Thing>()
  private recent = new BoxIndex<Thing>()

  add(thing: Thing, box: Box): void {
    this.recent.add(thing, box)
  }

  /** The indexes to search, which hold everything between them. */
  indexes(): BoxIndex<Thing>[] {
    const { main, recent } = this
    const isCrowded = recent.count > Math.max(FEW_RECENT, RECENT_SHARE * main.size)
    if (isCrowded || main.size < main.count / 2) this.merge()
    return [this.main, this.recent]
  }

  release(): void {
    this.main.release()
    this.recent.release()
  }

  private merge(): void {
    const merged = new BoxIndex<Thing>()
    // A model that is taken apart on every frame would waste each tree.
    if (this.main.count > 0) merged.notBefore = performance.now() + REST
    for (const index of [this.main, this.recent]) {
      index.things.forEach((thing, slot) => {
        index.grow(slot, emptyBox(copied))
        if (thing) merged.add(thing, copied)
      })
    }
    this.release()
    this.main = merged
    this.recent = new BoxIndex()
  }
}
