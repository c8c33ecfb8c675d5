import type { Extent } from '../../geo/Georeference.ts'
import type { Grid } from '../decode/Grid.ts'

const METRES_IN_A_DEGREE = 111_000
/** The mean slope of real ground, as rise over run. Ground on a grid of metres may be as flat as it likes. */
const [FLATTEST, STEEPEST] = [1e-5, 3]
/** No ground is surveyed in cells finer than this many metres. */
const FINEST_CELL = 0.005
/** Fewer samples than this say little about slopes. */
const ENOUGH_SAMPLES = 16
const PROBES = 2 ** 14

/** The mean difference in height between neighbours, from all over a grid. */
function meanStep({ width, data }: Grid): number {
  const stride = Math.ceil(data.length / PROBES) | 1
  let [sum, count] = [0, 0]
  for (let cell = 0; cell < data.length; cell += stride) {
    const east = (cell + 1) % width === 0 ? NaN : data[cell + 1]
    for (const neighbour of [east, data[cell + width]]) {
      const step = Math.abs(neighbour - data[cell])
      if (Number.isNaN(step)) continue
      sum += step
      count++
    }
  }
  return count && sum / count
}

/** The unit of coordinates that name none: the one that gives plausible slopes. Undefined if both or neither do. */
export function guessUnit(
  grid: Grid,
  { west, south, east, north }: Extent,
): 'metres' | 'degrees' | undefined {
  const cell = (north - south) / grid.height
  const isOnGlobe = west >= -180 - cell && east <= 360 + cell && south >= -90 - cell && north <= 90 + cell
  if (!isOnGlobe) return 'metres'
  if (south < -50 && Math.abs(east - west - 360) <= cell * 1.5) return 'degrees'
  if (cell >= 1) return 'metres'
  if (cell < FINEST_CELL) return 'degrees'

  const step = meanStep(grid)
  // People who make a grid by hand start it at 0, 0, where the globe has only sea.
  const isLocal = west === 0 && south === 0
  if (isLocal && (step / cell <= STEEPEST || grid.data.length < ENOUGH_SAMPLES)) return 'metres'
  const slopeInDegrees = step / (cell * METRES_IN_A_DEGREE)
  const fitsMetres = step > 0 && step / cell <= STEEPEST
  const fitsDegrees = slopeInDegrees >= FLATTEST && slopeInDegrees <= STEEPEST
  if (fitsMetres === fitsDegrees) return undefined
  return fitsMetres ? 'metres' : 'degrees'
}
