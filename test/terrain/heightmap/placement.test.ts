import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { checkScale } from '../../../src/terrain/heightmap/checkScale.ts'
import { hills } from './hills.ts'
import { writePng } from './writePng.ts'
import { georeference, KEY, TAG, writeTiff, type Tags } from './writeTiff.ts'

const SIDE = 20
const ground = hills(SIDE, SIDE)
const peak = Math.max(...ground)
const near = (values: readonly number[]) => values.map((value) => expect.closeTo(value, 1))

/** A grid whose middle is at `x`, `y`. */
async function tiffAt(
  [x, y]: readonly number[],
  cell: number,
  keys: Record<number, number>,
  tags: Tags = {},
) {
  const half = (cell * SIDE) / 2
  const place = {
    ...georeference([cell, cell], keys),
    [TAG.tiePoint]: Float64Array.of(0, 0, 0, x - half, y + half, 0),
  }
  return loadHeightmap(
    await writeTiff({ width: SIDE, height: SIDE, samples: ground, tags: { ...place, ...tags } }),
  )
}
const projected = (code: number) => ({ [KEY.model]: 1, [KEY.projected]: code })
const geographic = (code: number) => ({ [KEY.model]: 2, [KEY.geographic]: code })
const bandUnit = (name: string) => ({
  [TAG.metadata]: `<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">${name}</Item></GDALMetadata>`,
})

// At 60° a degree is 55,800 m east and 111,412 m north, and Web Mercator stretches the ground twofold.
test.for([
  ['degrees', geographic(4326), [10, 60], 0.001, [55.8, 111.4]],
  ['degrees of no named datum', { [KEY.model]: 2 }, [10, 60], 0.001, [55.8, 111.4]],
  ['grads', geographic(4807), [0, 200 / 3], 0.001, [50.2, 100.3]],
  ['Web Mercator', projected(3857), [0, 8399738], 100, [50.1, 50]],
  ['a plate carrée', projected(4087), [0, 6679169], 100, [50.1, 100.1]],
  ['UTM', projected(32619), [320000, 4900000], 30, [30, 30]],
  ['US feet', projected(2263), [984250, 200000], 100, [30.5, 30.5]],
  ["Clarke's feet", projected(2314), [283800, 214500], 100, [30.5, 30.5]],
  ['UTM in feet', { ...projected(32619), [KEY.linearUnits]: 9002 }, [1640420, 16e6], 100, [30.5, 30.5]],
  ['an unknown CRS', projected(1234), [320000, 4900000], 30, [30, 30]],
] as const)('cells in %s become metres on the ground', async ([, keys, middle, cell, metres]) => {
  expect((await tiffAt(middle, cell, keys)).cellSize).toEqual(near(metres))
})

test.for([
  ['a vertical CRS in feet', { [KEY.verticalSystem]: 6360 }, {}, 1200 / 3937],
  ['a vertical CRS in metres', { [KEY.verticalSystem]: 5703 }, {}, 1],
  ['a unit key', { [KEY.verticalUnits]: 9002 }, {}, 0.3048],
  ['a band in US survey feet', {}, bandUnit('US survey foot'), 1200 / 3937],
  ['a band in mm', {}, bandUnit('mm'), 0.001],
] as const)('heights are metres beside cells in feet, given %s', async ([, keys, tags, metres]) => {
  const map = await tiffAt([984250, 200000], 100, { ...projected(2263), ...keys }, tags)
  expect(map.max).toBeCloseTo(peak * metres, 3)
  expect(Math.max(...map.data)).toBe(map.max)
  expect(map.needs).toBeUndefined()
})

test('beside a vertical CRS, the third axis scales the heights', async () => {
  const keys = { ...projected(26910), [KEY.verticalSystem]: 5703 }
  const map = await tiffAt([5e5, 5e6], 30, keys, { [TAG.pixelScale]: Float64Array.of(30, 30, 0.1) })
  expect(map.max).toBeCloseTo(peak / 10, 3)
})

test('heights of no known unit load as stored, and the terrain refuses them without heightScale', async () => {
  const inFeet = await tiffAt([984250, 200000], 100, projected(2263))
  expect(inFeet.max).toBeCloseTo(peak, 3)
  expect(() => checkScale(inFeet, {})).toThrow(/heightScale: 0.3048.*heightScale: 1/)
  expect(() => checkScale(inFeet, { heightScale: 1 })).not.toThrow()
  const inCubits = await tiffAt([5e5, 5e6], 30, projected(32619), bandUnit('cubit'))
  expect(() => checkScale(inCubits, {})).toThrow(/"cubit".*heightScale/)
})

function ascAt(x: number, y: number, cell: number, heights: number[]) {
  const header = `ncols ${SIDE}\nnrows ${SIDE}\nxllcorner ${x}\nyllcorner ${y}\ncellsize ${cell}\n`
  return loadHeightmap(new File([header, heights.join(' ')], 'a.asc'))
}
const times = (factor: number) => ground.map((height) => height * factor)

test('coordinates of no unit are read in the one way that gives plausible slopes', async () => {
  expect(await ascAt(10, 20, 0.05, times(0.0005))).toMatchObject({
    cellSize: [0.05, 0.05],
    geo: { crs: undefined },
  })
  const coarse = await ascAt(10, 59, 0.1, ground)
  expect(coarse).toMatchObject({ cellSize: near([5580, 11141.2]), geo: { crs: 'EPSG:4326' } })
  expect((await tiffAt([10, 60], 0.001, {})).cellSize).toEqual(near([55.8, 111.4]))
})

test('a size that cannot be known is refused by the terrain, unless it is given', async () => {
  const colours = await writePng({
    width: 2,
    height: 2,
    colourType: 2,
    samples: Array(4).fill([128, 9, 0]).flat(),
  })
  const unsized = [
    [await ascAt(10, 20, 0.05, times(0)), /metres or degrees/],
    [await loadHeightmap(colours, { encoding: 'terrarium' }), /map tile.*tile: \{ z, x, y \}/],
    [await loadHeightmap(new Uint8Array(1201 * 1201 * 2)), /N44W072/],
    [await loadHeightmap(new File([Float32Array.from(ground)], 'a.r32')), /no cell size/],
    [await tiffAt([5e5, 5e6], 30, geographic(4326)), /off the globe/],
    [await tiffAt([-71, 44], 0.001, projected(32619)), /cannot be right/],
  ] as const
  for (const [heightmap, cause] of unsized) {
    expect(() => checkScale(heightmap, {})).toThrow(cause)
    expect(() => checkScale(heightmap, {})).toThrow(/size: \[x, z\]/)
    expect(() => checkScale(heightmap, { size: [600, 600] })).not.toThrow()
    expect(() => checkScale(heightmap, { heightScale: 0.001 })).not.toThrow()
  }
})
