// A material or a render hook can draw an object beyond its box, and three reports no change of either.
import { Object3D, type Material, type Mesh } from 'three'
import type { Entry } from './RigidModel.ts'

/** Whether a material keeps to a box that was grown by `boundsPadding`, which is Infinity where none is promised. */
export type StyleTest = (material: Material | Material[], boundsPadding: number) => boolean

/** The last verdict on a material, shared by the objects that have it. */
interface Style {
  material: Material | Material[]
  review: number
  boundsPadding: number
  keepsToBox: boolean
}

/** A model of up to this many objects is reviewed whole for every query. */
const SMALL_MODEL = 2048
/** Of a larger one, this many are, between the reviews of the whole. */
const SLICE = 256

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
  // Lists side by side, in the order of the model's `boxed`: a review is bound by memory, and reads no entry.
  private readonly objects: Mesh[]
  private readonly paddings: number[]
  private readonly styles: (Style | undefined)[]
  private readonly boxed: readonly Entry[]
  private next = 0
  private frame: number | undefined
  private isNew = true

  constructor(boxed: readonly Entry[]) {
    this.boxed = boxed
    this.objects = boxed.map(({ object }) => object as Mesh)
    this.paddings = boxed.map(({ boundsPadding }) => boundsPadding)
    this.styles = boxed.map(() => undefined)
  }

  /** For an entry that has joined the end of `boxed`. */
  add(entry: Entry): void {
    this.objects.push(entry.object as Mesh)
    this.paddings.push(entry.boundsPadding)
    this.styles.push(undefined)
    this.strays.add(entry)
  }

  remove(entry: Entry): void {
    for (const list of [this.objects, this.paddings, this.styles]) replaceWithLast(list, entry.placeInBoxed)
    this.strays.delete(entry)
  }

  /** Looks at all objects once for each `frame`, so that a pick never disagrees with the picture. */
  update(test: StyleTest, frame = this.frame): void {
    const { boxed, strays } = this
    const isWhole = this.isNew || frame !== this.frame || boxed.length <= SMALL_MODEL
    this.isNew = false
    this.frame = frame
    reviews++
    for (const entry of strays) if (this.keepsToBox(entry.placeInBoxed, test)) strays.delete(entry)
    let { next } = this
    for (let left = isWhole ? boxed.length : SLICE; left > 0; left--, next++) {
      if (next >= boxed.length) next = 0
      if (!this.keepsToBox(next, test)) strays.add(boxed[next])
    }
    this.next = next
  }

  private keepsToBox(place: number, test: StyleTest): boolean {
    const mesh = this.objects[place]
    const boundsPadding = this.paddings[place]
    // The caps of a section clear the stencil buffer in this hook, which matters wherever they are.
    if (mesh.onAfterRender !== Object3D.prototype.onAfterRender) return false
    if (mesh.onBeforeRender !== Object3D.prototype.onBeforeRender && boundsPadding === Infinity) return false
    const { material } = mesh
    if (!material) return true
    let style = this.styles[place]
    if (style?.material !== material) style = this.styles[place] = styleOf(material)
    if (style.review !== reviews || style.boundsPadding !== boundsPadding) {
      style.review = reviews
      style.boundsPadding = boundsPadding
      style.keepsToBox = test(material, boundsPadding)
    }
    return style.keepsToBox
  }
}

/** Removes an item without shifting the others. */
export function replaceWithLast(list: unknown[], place: number): void {
  list[place] = list[list.length - 1]
  list.pop()
}
