import { expect, test } from 'vitest'
import { findBorders } from '../../../src/terrain/rules/borders.ts'
import { histogramFilter, sharesAround } from '../../../src/terrain/rules/histogramFilter.ts'
import { runNow } from '../../../src/tasks/steps.ts'
import { seeded } from '../../support/random.ts'
import { grid } from '../grounds.ts'

function bruteForce({ width, data }, texel, radius) {
  const apart = (i) =>
    Math.max(
      Math.abs((i % width) - (texel % width)),
      Math.abs(Math.floor(i / width) - Math.floor(texel / width)),
    )
  const box = [...data].filter((_, i) => apart(i) <= radius)
  return new Map([...new Set(box)].map((id) => [id, box.filter((other) => other === id).length / box.length]))
}

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11])('the filter equals brute force, seed %i', (seed) => {
  const random = seeded(seed)
  const [width, height] = [1 + Math.floor(random() * 24), 1 + Math.floor(random() * 24)]
  const map = grid(width, height, () => 65535 - 999 * Math.floor(random() ** 3 * (2 + seed * 3)), Uint16Array)
  const radius = [0, 1, 2, 5, 9, 40][seed % 6]
  const found = []
  runNow(
    histogramFilter(map, radius, (texel, { ids, size, counts }) => {
      const present = [...ids.subarray(0, size)]
      const total = present.reduce((sum, id) => sum + counts[id], 0)
      found[texel] = new Map(present.map((id) => [id, counts[id] / total]))
    }),
  )
  const borders = runNow(findBorders(map, radius))
  map.data.forEach((own, texel) => {
    const shares = bruteForce(map, texel, radius)
    expect(found[texel]).toEqual(shares)
    expect(sharesAround(map, texel % width, Math.floor(texel / width), radius)).toEqual(shares)
    const [most = 0, next = 0] = [...shares]
      .filter(([id]) => id !== own)
      .map(([, share]) => share)
      .toSorted((a, b) => b - a)
    for (const [share, at] of [
      [most, texel * 4],
      [next, texel * 4 + 2],
    ]) {
      expect(Math.abs(borders[at + 1] - (255 * share) / (shares.get(own) + most + next))).toBeLessThan(1.001)
      if (share > 0) expect(shares.get(borders[at])).toBe(share)
    }
  })
})

test.each([90, 91, 128, 256])('borders rank the largest counts rightly, at radius %i', (radius) => {
  const side = 2 * radius + 1
  // From the top: a row of 65535, two rows of 0, three of 9, and 40000 for the rest, but for the middle texel.
  const stripes = [65535, 0, 0, 9, 9, 9]
  const map = grid(side, side, (_, z) => stripes[z] ?? 40000, Uint16Array)
  const middle = radius * side + radius
  map.data[middle] = 7
  const [first, most, second, next] = runNow(findBorders(map, radius)).subarray(middle * 4)
  const total = side * (side - 3)
  expect([first, second]).toEqual([40000, 9])
  expect([most, next]).toEqual(
    [side * (side - 6) - 1, 3 * side].map((count) => Math.floor((255 * count) / total)),
  )
})
