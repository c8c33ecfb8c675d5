import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { seeded } from '../../support/random.ts'
import { expectRefusal } from './refusal.ts'
import { CHANNELS, join, writePng } from './writePng.ts'

const row = (samples: number[], colourType = 0, rest = {}) =>
  writePng({ width: samples.length / CHANNELS[colourType], height: 1, samples, colourType, ...rest })
const heights = async (png: Promise<Uint8Array>, options = {}) => [
  ...(await loadHeightmap(await png, options)).data,
]

const KINDS = Object.entries({
  0: [1, 2, 4, 8, 16],
  2: [8, 16],
  3: [1, 2, 4, 8],
  4: [8, 16],
  6: [8, 16],
}).flatMap(([colourType, depths]) => depths.map((depth) => [Number(colourType), depth]))

test.for(KINDS)(
  'grey in colour type %i at depth %i is exact, plain or interlaced (seeds 0 to 7)',
  async ([colourType, depth]) => {
    for (let seed = 0; seed < 8; seed++) {
      const random = seeded(seed * 1000 + colourType * 20 + depth)
      const below = (limit: number) => Math.floor(random() * limit)
      const [width, height] = [1 + below(seed < 2 ? 4 : 40), 1 + below(seed < 2 ? 4 : 40)]
      const white = 2 ** depth - 1
      const levels = Array.from({ length: width * height }, () => below(white + 1))
      const pixel = (level: number) =>
        ({
          0: [level],
          2: [level, level, level],
          3: [white - level],
          4: [level, 1 + below(2)],
          6: [level, level, level, 1 + below(2)],
        })[colourType]!
      const PLTE = Array.from({ length: 3 << depth }, (_, at) => 255 - (Math.floor(at / 3) * 255) / white)
      const png = await writePng({
        width,
        height,
        depth,
        colourType,
        samples: levels.flatMap(pixel),
        interlaced: seed % 2 === 1,
        filter: () => below(5),
        split: 1 + below(200),
        chunks: colourType === 3 ? { PLTE } : {},
      })
      const data = Float32Array.from(levels, (level) => level / white)
      expect(await loadHeightmap(png)).toEqual({
        width,
        height,
        data,
        min: Math.min(...data),
        max: Math.max(...data),
        normalized: true,
      })
    }
  },
)

test.for([
  [8193, 12, 16, 6],
  [700, 90, 8, 0],
  [8193, 30, 1, 0],
])(
  'filters carry from row to row at %i × %i, depth %i (seed 1)',
  async ([width, height, depth, colourType]) => {
    const random = seeded(1)
    const levels = Array.from({ length: width * height }, () => Math.floor(random() * 2 ** depth))
    const samples = colourType ? levels.flatMap((level) => [level, level, level, 1]) : levels
    const { data } = await loadHeightmap(
      await writePng({ width, height, depth, colourType, samples, filter: () => 4 }),
    )
    expect(data.findIndex((value, at) => Math.round(value * (2 ** depth - 1)) !== levels[at])).toBe(-1)
  },
)

test('neighbouring 16-bit levels stay apart', async () => {
  const levels = await heights(row([32768, 32769, 32770], 0, { depth: 16 }))
  expect(levels.map((level) => Math.round(level * 65535))).toEqual([32768, 32769, 32770])
})

test('RGB codes ignore gamma, and any alpha but 0', async () => {
  const chunks = { gAMA: [0, 0, 0xb1, 0x8f] }
  expect(await heights(row([128, 0, 0, 127, 255, 0], 2, { chunks }), { encoding: 'terrarium' })).toEqual([
    0, -1,
  ])
  const tile = row([1, 134, 160, 1, 1, 134, 165, 7], 6)
  expect(await loadHeightmap(await tile, { encoding: 'terrain-rgb' })).toMatchObject({
    data: Float32Array.of(0, 0.5),
    normalized: false,
  })
  expect(await heights(tile, { encoding: (r: number, g: number, b: number) => b - g + r })).toEqual([27, 32])
})

test('an RGB code survives an optimizer that makes it indexed or grey', async () => {
  const indexed = row([1, 0], 3, { depth: 1, chunks: { PLTE: [128, 5, 128, 128, 0, 0] } })
  expect(await heights(indexed, { encoding: 'terrarium' })).toEqual([0, 5.5])
  expect(await heights(row([128]), { encoding: 'terrarium' })).toEqual([128.5])
})

test('holes come from a transparent colour, an alpha of 0, or noData', async () => {
  expect(await heights(row([7, 255], 0, { chunks: { tRNS: [0, 7] } }))).toEqual([NaN, 1])
  expect(await heights(row([0, 1], 3, { chunks: { PLTE: [9, 9, 9, 0, 0, 0], tRNS: [0] } }))).toEqual([NaN, 0])
  expect(await heights(row([0, 0, 0, 0, 128, 1, 0, 255], 6), { encoding: 'terrarium' })).toEqual([NaN, 1])
  expect(await heights(row([128, 9, 0, 0, 128, 1, 0, 255], 6), { encoding: 'terrarium' })).toEqual([NaN, 1])
  expect(await heights(row([0, 0, 255, 255], 4))).toEqual([NaN, 1])
  expect(await heights(row([0, 0, 255, 255], 4), { noData: NaN })).toEqual([0, 1])
  expect(await heights(row([0, 0, 0, 1, 134, 170], 2), { encoding: 'terrain-rgb' })).toEqual([NaN, 1])
  expect(await heights(row([1, 3], 0, { depth: 2, interlaced: true, chunks: { tRNS: [0, 1] } }))).toEqual([
    NaN,
    1,
  ])
  expect(await heights(row([0, 65535], 0, { depth: 16 }), { noData: 0 })).toEqual([NaN, 1])
  expect(await heights(row([0, 0, 0, 1, 134, 170], 2), { encoding: 'terrain-rgb', noData: -10000 })).toEqual([
    NaN,
    1,
  ])
})

test('a colour image needs an encoding', async () => {
  const png = row([9, 9, 9, 1, 150, 0], 2)
  await expectRefusal(heights(png), 'invalid-option', /in colour.*394 m with encoding: 'terrain-rgb'/)
  expect(await heights(row([0, 255, 0], 2), { encoding: 'gray' })).toEqual([expect.closeTo(0.7152, 4)])
})

test('each RGB code refuses the colours of the other', async () => {
  const [terrarium, terrainRgb] = [row([131, 101, 0, 131, 102, 0], 2), row([1, 170, 0, 1, 170, 9], 2)]
  await expectRefusal(
    heights(terrarium, { encoding: 'terrain-rgb' }),
    'invalid-option',
    /851\d{3} m.*'terrarium'/,
  )
  await expectRefusal(heights(terrainRgb, { encoding: 'terrarium' }), 'invalid-option', /Try 'terrain-rgb'/)
})

test('spare bytes after the zlib stream or after the end are passed over', async () => {
  expect(await heights(row([0, 255], 0, { spare: [0, 0, 7] }))).toEqual([0, 1])
  expect(await heights(row([0, 255]).then((png) => join([png, [1, 2, 3]])))).toEqual([0, 1])
})

test('a PNG with fewer rows than its header says is refused', async () => {
  for (const shortBy of [9, 18]) {
    const png = writePng({ width: 8, height: 8, samples: Array(64).fill(7), shortBy })
    await expectRefusal(heights(png), 'invalid-file', /corrupt or truncated/)
  }
})

test('a PNG cut anywhere is truncated, and a damaged one is never misread (seed 2)', async () => {
  const random = seeded(2)
  const samples = Array.from({ length: 64 }, () => Math.floor(random() * 256))
  const png = await writePng({ width: 8, height: 8, samples })
  for (let end = 1; end < png.length; end++) {
    await expectRefusal(loadHeightmap(new File([png.subarray(0, end)], 'a.png')), 'invalid-file', /truncated/)
  }
  for (let at = 41; at < png.length - 16; at++) {
    await expectRefusal(loadHeightmap(png.with(at, png[at] ^ 1)), 'invalid-file', /corrupt/)
  }
})

test('a header that claims too much is refused', async () => {
  const png = await row([1])
  const claiming = (width: number, height: number) => {
    new DataView(png.buffer).setUint32(16, width)
    new DataView(png.buffer).setUint32(20, height)
    return loadHeightmap(png)
  }
  await expectRefusal(claiming(8194, 1), 'too-large', /8194 × 1.*8193/)
  await expectRefusal(claiming(8193, 8193), 'invalid-file', /truncated.*cannot hold/)
  await expectRefusal(claiming(0, 1), 'invalid-file', /0 × 1/)
})
