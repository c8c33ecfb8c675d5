import { expect, test } from 'vitest'
import { Mask } from '../../src/picking/view/Mask.ts'
import { seeded } from '../support/random.ts'

const BOUNDS = { x: 2, y: 3, width: 24, height: 20 }

/** The even-odd rule, one point at a time. */
function holds(corners, x, y) {
  const crossings = corners.filter((a, at) => {
    const b = corners[(at + 1) % corners.length]
    return a.y > y !== b.y > y && x < a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x)
  })
  return crossings.length % 2 === 1
}

test.each([1, 2, 3, 4, 5, 6])('a mask holds the pixel centres inside a tangled polygon, seed %i', (seed) => {
  const random = seeded(seed)
  const corners = Array.from({ length: 2 + 2 * seed }, () => ({ x: random() * 36 - 4, y: random() * 32 - 4 }))
  const expected = []
  for (let y = BOUNDS.y; y < BOUNDS.y + BOUNDS.height; y++) {
    for (let x = BOUNDS.x; x < BOUNDS.x + BOUNDS.width; x++)
      if (holds(corners, x + 0.5, y + 0.5)) expected.push([x, y])
  }
  const mask = new Mask(corners, BOUNDS)
  const visited = []
  mask.forEach((x, y) => visited.push([x, y]))
  expect(expected.length).toBeGreaterThan(0)
  expect(visited).toEqual(expected)

  for (let square = 0; square < 200; square++) {
    const [x, y, half] = [random() * 30, random() * 26, random() * 3]
    const meets = expected.some(
      (at) => Math.max(Math.abs(at[0] + 0.5 - x), Math.abs(at[1] + 0.5 - y)) <= half,
    )
    expect(mask.meetsSquare(x, y, half)).toBe(meets)
  }
})
