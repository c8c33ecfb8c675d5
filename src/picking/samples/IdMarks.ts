import { readId } from '../../scene/IdColumn.ts'
import { idIn, vertexSpan, type IdRange } from './Numbering.ts'

/** A region has found it, or a highlight marks it. */
export const MARKED = 1
/** A filter refused it, so it covers nothing. */
export const REFUSED = 2
export type IdMark = typeof MARKED | typeof REFUSED

/** Words in each row, when the marks are read as a texture. Each word holds two bits for each of 16 ids. */
export const MARKS_WIDTH = 2048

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
