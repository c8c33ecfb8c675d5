import { DataTexture, RedIntegerFormat, UnsignedIntType } from 'three'
import { vertexSpan, type IdRange } from '../slots.ts'
import { MARKS_WIDTH } from './shaders.ts'

/** A set of ids that shaders can read. */
export class Marks {
  readonly texture: DataTexture
  private readonly words: Uint32Array

  /** For ids below `end`. */
  constructor(end: number) {
    const rows = Math.ceil(end / 32 / MARKS_WIDTH)
    this.words = new Uint32Array(rows * MARKS_WIDTH)
    this.texture = new DataTexture(this.words, MARKS_WIDTH, rows, RedIntegerFormat, UnsignedIntType)
    this.texture.needsUpdate = true
  }

  has(id: number): boolean {
    return (this.words[id >>> 5] & (1 << (id & 31))) !== 0
  }

  add(id: number): void {
    this.words[id >>> 5] |= 1 << (id & 31)
    this.texture.needsUpdate = true
  }

  /** Marks each vertex of one item whose feature is among `wanted`. */
  addFeatures(
    { draw, first, perItem }: IdRange,
    ordinal: number,
    wanted: ReadonlySet<number | undefined>,
  ): void {
    const { start, count } = vertexSpan(draw, ordinal)
    if (!draw.features?.array) return
    for (let vertex = start; vertex < start + count; vertex++) {
      if (wanted.has(draw.features.getX(vertex))) this.add(first + ordinal * perItem + (vertex % perItem))
    }
  }

  dispose(): void {
    this.texture.dispose()
  }
}
