import type { Steps } from '../../tasks/steps.ts'
import type { CutHeightmap } from '../options.ts'
import type { Grids } from './Ground.ts'
import { GROUND, createHeightfield, markHoles, type Heightfield, type Layout } from './Heightfield.ts'
import { fillHoles } from './holes.ts'
import { createQuadtree, measureErrors, measureRanges } from './quadtree.ts'
import { wholeOf } from './rectangle.ts'

export type Relief = Pick<Grids, 'field' | 'quadtree'>

/** Writes the altitudes of the texels from `start` up to `end`. */
type RowWriter = (target: Float32Array, start: number, end: number) => void

function* build(layout: Layout, writeHeights: RowWriter, writeBuried?: RowWriter): Steps<Relief> {
  const { width, height } = layout
  const field = createHeightfield(layout)
  if (writeBuried) field.buried = new Float32Array(width * height)
  for (let row = 0; row < height; row++) {
    writeHeights(field.heights, row * width, (row + 1) * width)
    if (field.buried) writeBuried?.(field.buried, row * width, (row + 1) * width)
    yield markHoles(field, { column: 0, row, width, height: 1 })
  }
  const quadtree = createQuadtree(field)
  yield* measureRanges(field, quadtree, wholeOf(field))
  yield* fillHoles(field, quadtree, wholeOf(field))
  yield* measureErrors(field, quadtree, wholeOf(field))
  return { field, quadtree }
}

/** A heightmap in local units, with all that is derived from it. */
export function buildRelief({ data, buried }: CutHeightmap, layout: Layout): Steps<Relief> {
  const { heightScale } = layout
  const scaled =
    (values: ArrayLike<number>): RowWriter =>
    (target, start, end) => {
      for (let i = start; i < end; i++) target[i] = values[i] * heightScale
    }
  return build(layout, scaled(data), buried && scaled(buried))
}

/**
 * The ground of `old`, which was built from `heightmap` and may have been edited since, at another `heightScale`.
 * A sample that is not edited is scaled from the heightmap, so that it has the very bits of a fresh terrain's.
 */
export function rescaleRelief(old: Heightfield, { data }: CutHeightmap, layout: Layout): Steps<Relief> {
  const ratio = old.heightScale === 0 ? 1 : layout.heightScale / old.heightScale
  const rescaled =
    (values: Float32Array, holes?: Uint8Array | null): RowWriter =>
    (target, start, end) => {
      for (let i = start; i < end; i++) {
        const isOriginal = values[i] === Math.fround(data[i] * old.heightScale)
        if (holes && holes[i] !== GROUND) target[i] = NaN
        else target[i] = isOriginal ? data[i] * layout.heightScale : values[i] * ratio
      }
    }
  return build(layout, rescaled(old.heights, old.holes), old.buried ? rescaled(old.buried) : undefined)
}
