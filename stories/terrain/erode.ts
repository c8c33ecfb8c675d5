import { hash } from './noise.ts'

/** Rolls raindrops down a square of heights, in cell widths. They cut gullies and leave fans below them. */
export function erode(heights: Float32Array, side: number, drops: number): void {
  const spread = (at: number, amount: number): void => {
    heights[at] += amount / 4
    heights[at - 1] += amount / 8
    heights[at + 1] += amount / 8
    for (let row = at - side; row <= at + side; row += 2 * side) {
      heights[row] += amount / 8
      heights[row - 1] += amount / 16
      heights[row + 1] += amount / 16
    }
  }
  for (let drop = 0; drop < drops; drop++) {
    let [x, z] = [2 + hash(drop, 0, 7) * (side - 5), 2 + hash(drop, 1, 7) * (side - 5)]
    let [headingX, headingZ, load] = [0, 0, 0]
    for (let step = 0; step < 70; step++) {
      const at = Math.round(z) * side + Math.round(x)
      if (heights[at] < 0.5) break
      headingX = 0.4 * headingX + heights[at - 1] - heights[at + 1]
      headingZ = 0.4 * headingZ + heights[at - side] - heights[at + side]
      const speed = Math.sqrt(headingX * headingX + headingZ * headingZ) + 1e-9
      x += headingX / speed
      z += headingZ / speed
      if (Math.min(x, z) < 2 || Math.max(x, z) > side - 3) break
      const fall = Math.max(heights[at] - heights[Math.round(z) * side + Math.round(x)], 0)
      const spare = 1.6 * Math.min(fall, 1) - load
      const taken = spare > 0 ? Math.min(0.1 * spare, fall) : 0.08 * spare
      spread(at, -taken)
      load += taken
    }
  }
}
