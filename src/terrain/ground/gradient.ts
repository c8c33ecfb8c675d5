import type { Heightfield } from './Heightfield.ts'

const round = Math.fround

/** One over the sum of the Sobel weights that had data. */
const SHARES = [0, 1, 0.5, round(1 / 3), 0.25]

function knownHeight({ width, height, heights, holes }: Heightfield, x: number, z: number): number {
  const missing = x < 0 || z < 0 || x >= width || z >= height || holes?.[z * width + x]
  return missing ? NaN : heights[z * width + x]
}

/** What the shader multiplies a rise over two cells by. */
export const perTwoCells = (cell: number): number => round(0.5 / cell)

/**
 * Rise over run at a texel along x (1, 0) or z (0, 1), by a 3×3 Sobel filter. Beside an edge or a hole it uses
 * the one-sided difference, so a plane has its true slope everywhere. Each operation is rounded to a float, in
 * the same order as in its GPU twin in render/webgl/glsl/rules.ts.
 */
export function gradientAt(field: Heightfield, x: number, z: number, alongX: number, alongZ: number): number {
  const { width, height, heights, holes } = field
  const scale = perTwoCells(alongX ? field.cellX : field.cellZ)
  if (holes === null && x > 0 && z > 0 && x < width - 1 && z < height - 1) {
    const along = alongX + alongZ * width
    const across = alongZ + alongX * width
    const at = z * width + x
    const first = round(heights[at - across + along] - heights[at - across - along])
    const second = round(heights[at + along] - heights[at - along])
    const third = round(heights[at + across + along] - heights[at + across - along])
    return round(round(round(first + 2 * second) + third) * 0.25 * scale)
  }
  let sum = 0
  let weights = 0
  for (let line = -1; line <= 1; line++) {
    const u = x + line * alongZ
    const v = z + line * alongX
    const before = knownHeight(field, u - alongX, v - alongZ)
    const after = knownHeight(field, u + alongX, v + alongZ)
    let rise = round(after - before)
    if (Number.isNaN(rise)) {
      const middle = knownHeight(field, u, v)
      rise = 2 * round(Number.isNaN(after) ? middle - before : after - middle)
      if (Number.isNaN(rise)) continue
    }
    const weight = line === 0 ? 2 : 1
    sum = round(sum + weight * rise)
    weights += weight
  }
  return round(round(sum * SHARES[weights]) * scale)
}

/** The squared gradient, which is tan² of the slope. Rules compare this, since no two `atan`s round alike. */
export function steepnessAt(field: Heightfield, x: number, z: number): number {
  const east = gradientAt(field, x, z, 1, 0)
  const south = gradientAt(field, x, z, 0, 1)
  return round(round(east * east) + round(south * south))
}
