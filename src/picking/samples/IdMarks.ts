import { readId } from '../../scene/IdColumn.ts'
import { MARKS_WIDTH, type IdMark } from './marks.ts'
import { idIn, vertexSpan, type IdRange } from './Numbering.ts'

/** What is known of each id of a numbering, packed so that shaders can read it. */
export class IdMarks {
  readonly words: Uint32Array

  /** For ids below `end`. */
  constructor(end: number) {
    this.words = new Uint32Array(Math.ceil(end / 16 / MARKS_WIDTH) * MARKS_WIDTH)
  }

  /** 0 for an id that has no mark. */
  get(id: number): number {
    return (this.words[id >>> 4] >>> ((id & 15) * 2)) & 3
  }

  set(id: number, mark: IdMark): void {
    this.words[id >>> 4] |= mark << ((id & 15) * 2)
  }

  /** Gives each vertex of one item the mark of its feature, if that has one. */
  setFeatures(range: IdRange, ordinal: number, marks: ReadonlyMap<number | undefined, IdMark>): void {
    const { draw } = range
    const features = draw.features?.attribute
    if (!features?.array) return
    const { start, count } = vertexSpan(draw, ordinal)
    for (let vertex = start; vertex < start + count; vertex++) {
      const mark = marks.get(readId(features, vertex))
      if (mark) this.set(idIn(range, ordinal, vertex), mark)
    }
  }
}
