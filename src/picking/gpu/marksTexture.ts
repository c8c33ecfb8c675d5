import { DataTexture, RedIntegerFormat, UnsignedIntType } from 'three'
import type { IdMarks } from '../samples/IdMarks.ts'
import { MARKS_WIDTH } from '../samples/marks.ts'

/** The marks as they stand when it is first drawn with. The caller disposes it. */
export function marksTexture({ words }: IdMarks): DataTexture {
  const rows = words.length / MARKS_WIDTH
  const texture = new DataTexture(words, MARKS_WIDTH, rows, RedIntegerFormat, UnsignedIntType)
  texture.needsUpdate = true
  return texture
}
