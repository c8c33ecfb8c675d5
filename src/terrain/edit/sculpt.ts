import { checkChoice, checkNumber, checkObject } from '../check.ts'
import type { Ground } from '../ground/Ground.ts'
import { GROUND, type Heightfield } from '../ground/Heightfield.ts'
import { altitudeOf, spotUnder } from '../ground/triangle.ts'
import { PLACE_FIELDS, checkBrush, footprintsOf, type BrushPlace } from './brush.ts'
import type { Patch } from './Edit.ts'
import { MAX_ALTITUDE } from './heights.ts'

export interface SculptBrush {
  /** Local units. The brush does nothing from here on. */
  radius: number
  mode: 'raise' | 'lower' | 'flatten' | 'smooth'
  /** At full strength: the change of altitude for `raise` and `lower`, and else a share from 0 to 1. Default 1. */
  amount?: number
  /** What `flatten` levels to. Default: the `y` of a `path`, else the ground at (x, z). */
  altitude?: number
  /** The share of `radius` in which the brush is at full strength, from 0 to 1. Default 0.5. */
  hardness?: number
}

const MODES = ['raise', 'lower', 'flatten', 'smooth']
const FIELDS = [...PLACE_FIELDS, 'mode', 'amount', 'altitude', 'hardness']

/** One of each pair of opposite neighbours. */
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
]

/** The mean around a texel. Neighbours count only in opposite pairs, so a plane stays one at edges and holes. */
function meanAround({ width, height, heights, holes }: Heightfield, x: number, z: number): number {
  const texel = z * width + x
  let sum = heights[texel]
  let count = 1
  for (const [dx, dz] of DIRECTIONS) {
    if ((dx !== 0 && (x === 0 || x === width - 1)) || (dz !== 0 && (z === 0 || z === height - 1))) continue
    const step = dz * width + dx
    if (holes && (holes[texel + step] !== GROUND || holes[texel - step] !== GROUND)) continue
    sum += heights[texel + step] + heights[texel - step]
    count += 2
  }
  return sum / count
}

export function planSculpt(ground: Ground, options: SculptBrush & BrushPlace): Patch[] {
  checkObject("sculpt's brush", options, FIELDS)
  const { field } = ground.grids
  const { mode, amount = 1, altitude, hardness = 0.5, path } = options
  const brush = checkBrush('sculpt', options, hardness)
  checkChoice("sculpt's mode", mode, MODES)
  const shifts = mode === 'raise' || mode === 'lower'
  const altitudes = { min: -MAX_ALTITUDE, max: MAX_ALTITUDE }
  checkNumber(`sculpt's amount, to ${mode},`, amount, shifts ? altitudes : { min: 0, max: 1 })
  if (altitude !== undefined) checkNumber("sculpt's altitude", altitude, altitudes)
  const [start] = brush.line
  const level = altitude ?? (path ? undefined : altitudeOf(field, spotUnder(field, start.x, start.z)))

  return Array.from(footprintsOf(field, brush), ({ area, strengths, altitudes: alongPath }): Patch => {
    const before = ground.read('heights', area)
    const after = before.slice()
    for (let z = area.row, i = 0; z < area.row + area.height; z++) {
      for (let x = area.column; x < area.column + area.width; x++, i++) {
        const effect = amount * strengths[i]
        if (effect === 0 || Number.isNaN(before[i])) continue
        if (shifts) after[i] += mode === 'raise' ? effect : -effect
        else {
          const goal = mode === 'smooth' ? meanAround(field, x, z) : (level ?? alongPath[i])
          after[i] = before[i] * (1 - effect) + goal * effect
        }
      }
    }
    return { channel: 'heights', area, before, after }
  })
}
