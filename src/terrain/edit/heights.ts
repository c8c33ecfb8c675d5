// Edits that can open and close holes: `cut` and `setHeights`.
import { show } from '../../units/PickError.ts'
import { checkChoice, checkNumber, checkObject } from '../check.ts'
import type { Ground } from '../ground/Ground.ts'
import {
  copyOut,
  sizeOf,
  type GridSize,
  type GridValues,
  type TerrainRectangle,
} from '../ground/rectangle.ts'
import { TerrainError } from '../TerrainError.ts'
import { PLACE_FIELDS, checkBrush, footprintsOf, type BrushPlace } from './brush.ts'
import type { Patch } from './Edit.ts'

/** Far beyond any ground, and far enough from the largest float that no number of dabs overflows. */
export const MAX_ALTITUDE = 1e20

export interface CutBrush {
  /** Local units. */
  radius: number
  /** False mends holes, at their old height. Default true. */
  hole?: boolean
}

/** A rectangle of samples, and their altitudes row by row. NaN is a hole. */
export interface TerrainHeights extends TerrainRectangle {
  data: ArrayLike<number>
}

/** Refuses all but a rectangle of whole samples within the grid. Other fields are left out. */
export function checkRectangle(name: string, rectangle: TerrainRectangle, grid: GridSize): TerrainRectangle {
  checkObject(`${name}'s rectangle`, rectangle)
  const within = (field: keyof TerrainRectangle, min: number, max: number): number =>
    checkNumber(`On this ${grid.width}×${grid.height} grid, ${name}'s ${field}`, rectangle[field], {
      min,
      max,
      whole: true,
    })
  const column = within('column', 0, grid.width - 1)
  const row = within('row', 0, grid.height - 1)
  return {
    column,
    row,
    width: within('width', 1, grid.width - column),
    height: within('height', 1, grid.height - row),
  }
}

/** A change of heights, and with it that of the heights which holes bury. */
function withBuried(ground: Ground, area: TerrainRectangle, before: GridValues, after: GridValues): Patch[] {
  const heights: Patch = { channel: 'heights', area, before, after }
  const opensOrCloses = (i: number): boolean => Number.isNaN(before[i]) !== Number.isNaN(after[i])
  if (!after.some((_, i) => opensOrCloses(i))) return [heights]
  const buried = ground.read('buried', area)
  // A hole that closes was NaN before, which leaves nothing buried.
  const nowBuried = buried.map((height, i) => (opensOrCloses(i) ? before[i] : height))
  return [heights, { channel: 'buried', area, before: buried, after: nowBuried }]
}

export function planCut(ground: Ground, options: CutBrush & BrushPlace): Patch[] {
  checkObject("cut's brush", options, [...PLACE_FIELDS, 'hole'])
  const { field } = ground.grids
  const { hole = true } = options
  checkChoice("cut's hole", hole, [true, false])
  return [...footprintsOf(field, checkBrush('cut', options, 1))].flatMap(({ area, strengths }) => {
    const before = ground.read('heights', area)
    const buried = ground.read('buried', area)
    // A hole that came with the heightmap has buried nothing, and is mended like the ground around it.
    const standIns = copyOut(field.heights, field.width, area, new Float32Array(sizeOf(area)))
    const mended = (i: number): number => (Number.isFinite(buried[i]) ? buried[i] : standIns[i])
    const after = before.map((height, i) => {
      if (strengths[i] === 0) return height
      if (hole) return NaN
      return Number.isNaN(height) ? mended(i) : height
    })
    return withBuried(ground, area, before, after)
  })
}

export function planHeights(ground: Ground, heights: TerrainHeights): Patch[] {
  const area = checkRectangle('setHeights', heights, ground.grids.field)
  const { data } = heights
  if (data?.length !== sizeOf(area)) {
    const message = `setHeights's rectangle is ${area.width}×${area.height}, so its data must hold ${sizeOf(area)} values`
    throw new TerrainError('invalid-option', `${message}; got ${show(data?.length)}.`)
  }
  const after = new Float32Array(data)
  for (let i = 0; i < after.length; i++) if (!Number.isFinite(after[i])) after[i] = NaN
  return withBuried(ground, area, ground.read('heights', area), after)
}
