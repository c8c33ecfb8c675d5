import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { hills } from './hills.ts'
import { georeference, writeTiff } from './writeTiff.ts'

const SIDE = 40
/** A single cell, a block, and a run along the edge. */
const PATCHES = [205, 620, 621, 660, 661, 1560, 1561, 1562]

async function holesIn(samples: number[], options = {}) {
  const tiff = await writeTiff({ width: SIDE, height: SIDE, samples, tags: georeference([30, 30]) })
  const { data } = await loadHeightmap(tiff, options)
  return [...data.keys()].filter((cell) => Number.isNaN(data[cell]))
}

const withPatches = (ground: number[], marker: number) =>
  ground.map((height, cell) => (PATCHES.includes(cell) ? marker : height))

test.for([-999, -9999, -32000, -32768, -999999, -1e7, -2147483648, 9999, 32767, 65535, 1e20, 9.96921e36])(
  'patches of an undeclared %d are holes',
  async (marker) => {
    expect(await holesIn(withPatches(hills(SIDE, SIDE), marker))).toEqual(PATCHES)
  },
)

test('a trench that passes through -9999 is ground, beside a patch of -9999 that is not', async () => {
  const trench = Array.from({ length: SIDE * SIDE }, (_, cell) => -10599 + 300 * Math.abs((cell % SIDE) - 30))
  expect(trench.filter((depth) => depth === -9999)).toHaveLength(2 * SIDE)
  expect(await holesIn(trench)).toEqual([])
  expect(await holesIn(trench.with(205, -9999))).toEqual([205])
})

test('towers, pits and heights in millimetres are ground', async () => {
  const flat = Array<number>(SIDE * SIDE).fill(0)
  for (const height of [1000, 8000, 20000, -500, -5000])
    expect(await holesIn(withPatches(flat, height))).toEqual([])
  expect(await holesIn(hills(SIDE, SIDE).map((metres) => Math.round(metres) * 1000))).toEqual([])
})

test('noData: NaN keeps every value', async () => {
  expect(await holesIn(withPatches(hills(SIDE, SIDE), -999999), { noData: NaN })).toEqual([])
})
