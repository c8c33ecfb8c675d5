// A material or a render hook can draw an object beyond its box, and three reports no change of either.
import { Object3D, type Material, type Mesh } from 'three'
import type { Entry } from './RigidModel.ts'

/** Whether a material keeps to a box that was grown by `boundsPadding`, which is Infinity where none is promised. */
export type StyleTest = (material: Material | Material[], boundsPadding: number) => boolean

/** The last verdict on a material, shared by the objects that have it. */
export interface Style {
  material: Material | Material[]
  review: number
  boundsPadding: number
  keepsToBox: boolean
}

/** Testing a material costs about as much as looking at this many objects. */
const TEST_COST = 4

const styles = new WeakMap<object, Style>()
let reviews = 0

function styleOf(material: Style['material']): Style {
  let style = styles.get(material)
  if (!style) styles.set(material, (style = { material, review: 0, boundsPadding: 0, keepsToBox: false }))
  return style
}

/** Keeps track of a model's _strays_: the boxed objects that may be drawn beyond their boxes. */
export class StyleReview {
  /** A newcomer counts as one until it has been looked at. */
  readonly strays = new Set<Entry>()
  private readonly boxed: readonly Entry[]
  private next = 0
  private frame: number | undefined
  private isNew = true
  private spent = 0

  constructor(boxed: readonly Entry[]) {
    this.boxed = boxed
  }

  /**
   * Looks at all objects once for each `frame`, so that a pick never disagrees with the picture. Otherwise it
   * looks at the next `budget` or so, in turn.
   */
  update(test: StyleTest, budget: number, frame = this.frame): void {
    const { boxed, strays } = this
    const limit = this.isNew || frame !== this.frame ? Infinity : budget
    this.isNew = false
    this.frame = frame
    reviews++
    for (const entry of strays) if (this.keepsToBox(entry, test)) strays.delete(entry)
    this.spent = 0
    for (let seen = 0; seen < boxed.length && seen + this.spent < limit; seen++) {
      if (this.next >= boxed.length) this.next = 0
      const entry = boxed[this.next++]
      if (!this.keepsToBox(entry, test)) strays.add(entry)
    }
  }

  private keepsToBox(entry: Entry, test: StyleTest): boolean {
    const { boundsPadding } = entry
    const mesh = entry.object as Mesh
    // The caps of a section clear the stencil buffer in this hook, which matters wherever they are.
    if (mesh.onAfterRender !== Object3D.prototype.onAfterRender) return false
    if (mesh.onBeforeRender !== Object3D.prototype.onBeforeRender && boundsPadding === Infinity) return false
    const { material } = mesh
    if (!material) return true
    const style = entry.style?.material === material ? entry.style : (entry.style = styleOf(material))
    if (style.review !== reviews || style.boundsPadding !== boundsPadding) {
      style.review = reviews
      style.boundsPadding = boundsPadding
      style.keepsToBox = test(material, boundsPadding)
      this.spent += TEST_COST
    }
    return style.keepsToBox
  }
}
