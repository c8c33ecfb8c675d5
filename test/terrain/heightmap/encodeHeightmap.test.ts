import { expect, test } from 'vitest'
import { encodeHeightmap, loadHeightmap } from 'pickable-scene/core'
import { expectRefusal } from './refusal.ts'

const grid = { width: 3, height: 2, data: Float32Array.of(-9999, 0.125, NaN, 100, 25, 1e-3) }
const hill = { width: 2, height: 2, data: [100, 150, NaN, 300] }
const levelsOf = async (blob: Blob, name: string) =>
  Array.from((await loadHeightmap(new File([blob], name))).data, (fraction) => Math.round(fraction * 65535))

test.for([
  { crs: 'EPSG:4326', bounds: [-72, 44, -71.5, 44.25] },
  { crs: 'EPSG:2263', bounds: [984250, 200000, 984450, 200100] },
  { crs: undefined, bounds: [1, 2, 1.5, 2.25] },
] as const)('a TIFF keeps every bit, and its place in $crs', async (geo) => {
  const map = await loadHeightmap(await encodeHeightmap({ ...grid, geo }, 'tiff'))
  expect(map).toMatchObject({ ...grid, normalized: false, geo })
  expect(map.needs).toBeUndefined()
})

test('a TIFF of no place keeps its cell size, and fractions stay fractions', async () => {
  const sized = await loadHeightmap(await encodeHeightmap({ ...grid, cellSize: [0.002, 0.003] }, 'tiff'))
  expect(sized.cellSize).toEqual([0.002, 0.003])
  const inFeet = { ...grid, cellSize: [3, 3], geo: { crs: undefined, bounds: [0, 0, 20, 10] as const } }
  expect(await loadHeightmap(await encodeHeightmap(inFeet, 'tiff'))).toMatchObject(inFeet)
  const low = { width: 2, height: 1, data: Float32Array.of(0, 0.5) }
  for (const normalized of [true, false]) {
    const map = await loadHeightmap(await encodeHeightmap({ ...low, normalized }, 'tiff'))
    expect(map).toEqual({ ...low, min: 0, max: 0.5, normalized })
  }
})

test('PNG and RAW spread the heights over a range', async () => {
  expect(await levelsOf(await encodeHeightmap(hill, 'png'), 'a.png')).toEqual([0, 16384, NaN, 65535])
  const raw = await encodeHeightmap(hill, 'raw', { range: [0, 500] })
  expect(await levelsOf(raw, 'a.raw')).toEqual([13107, 19661, 0, 39321])
  expect(await levelsOf(await encodeHeightmap({ ...hill, data: [7, 7, 7, 7] }, 'png'), 'a.png')).toEqual([
    0, 0, 0, 0,
  ])
})

test('what cannot be written is named', async () => {
  await expectRefusal(
    encodeHeightmap(hill, 'png', { range: [0, 200] }),
    'invalid-option',
    /cut off.*100 to 300/,
  )
  await expectRefusal(encodeHeightmap(hill, 'png', { range: [5, 5] }), 'invalid-option', /range must be/)
  await expectRefusal(encodeHeightmap(hill, 'jpeg' as never), 'invalid-option', /format must be/)
  await expectRefusal(encodeHeightmap({ ...hill, width: 3 }, 'raw'), 'invalid-option', /3 × 2 values/)
  await expectRefusal(encodeHeightmap(null as never, 'raw'), 'invalid-option', /must be an object/)
})
