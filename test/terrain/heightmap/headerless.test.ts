import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { seeded } from '../../support/random.ts'
import { hills } from './hills.ts'
import { expectRefusal } from './refusal.ts'

function bytesOf(samples: number[], littleEndian: boolean) {
  const view = new DataView(new ArrayBuffer(samples.length * 2))
  samples.forEach((sample, at) => view.setUint16(at * 2, sample, littleEndian))
  return view.buffer
}

test.for([0, 1, 2, 3, 4, 5, 6, 7])(
  'RAW and .hgt are exact at any size and byte order (seed %i)',
  async (seed) => {
    const random = seeded(seed)
    const [width, height] = [0, 0].map(() => 1 + Math.floor(random() * 50))
    const levels = Array.from({ length: width * height }, () => Math.floor(random() * 65536))
    const littleEndian = seed % 2 === 0
    expect(await loadHeightmap(bytesOf(levels, littleEndian), { width, littleEndian })).toMatchObject({
      width,
      height,
      normalized: true,
      data: Float32Array.from(levels, (level) => level / 65535),
    })
    const metres = levels.map((level) => (level % 10 ? (level % 9000) - 400 : -32768))
    expect(await loadHeightmap(bytesOf(metres, false), { width, format: 'hgt' })).toMatchObject({
      width,
      height,
      normalized: false,
      data: Float32Array.from(metres, (value) => (value === -32768 ? NaN : value)),
    })
  },
)

test('.hgt bytes 01 9F are 415 m', async () => {
  expect((await loadHeightmap(Uint8Array.of(0x01, 0x9f), { format: 'hgt' })).max).toBe(415)
})

test.for([
  ['N59E010.hgt', 1201, 1201, [47.2, 92.8]],
  ['s60w070.SRTMGL3.HGT', 1201, 1201, [47.2, 92.8]],
  ['N59E010.hgt', 1801, 3601, [31.5, 30.9]],
] as const)('the tile %s of %i × %i has its cell size', async ([name, width, height, metres]) => {
  const map = await loadHeightmap(new File([new Uint8Array(width * height * 2)], name))
  expect(map).toMatchObject({
    width,
    height,
    normalized: false,
    cellSize: metres.map((side) => expect.closeTo(side, 1)),
  })
})

test('RAW is square and little-endian by default, and known by its name or a usual size', async () => {
  for (const name of ['a.raw', 'A.R16']) {
    expect((await loadHeightmap(new File([bytesOf([0, 1, 2, 3], true)], name))).data[1]).toBe(
      Math.fround(1 / 65535),
    )
  }
  expect((await loadHeightmap(new ArrayBuffer(129 * 129 * 2))).width).toBe(129)
})

test('.r32 holds floats, which are fractions if they lie from 0 to 1', async () => {
  const load = (...values: number[]) => loadHeightmap(new File([Float32Array.from(values)], 'a.r32'))
  expect(await load(0, 0.25, 0.5, 1)).toMatchObject({ width: 2, max: 1, normalized: true })
  expect(await load(-0.002, 0.25, 0.5, 1.0009)).toMatchObject({ normalized: true })
  expect(await load(0, 0.25, 0.5, 900.5)).toMatchObject({ max: 900.5, normalized: false })
})

const named = (bytes: BlobPart, name: string, options = {}) => loadHeightmap(new File([bytes], name), options)

test.for([true, false])('the byte order is the one that gives smooth ground (little: %s)', async (little) => {
  const metres = hills(33, 33).map(Math.round)
  const levels = Float32Array.from(metres, (level) => level / 65535)
  expect((await named(bytesOf(metres, little), 'a.raw')).data).toEqual(levels)
  expect((await named(bytesOf(metres, little), 'a.hgt')).data).toEqual(Float32Array.from(metres))
  expect((await named(bytesOf(metres, little), 'a.raw', { littleEndian: !little })).data).not.toEqual(levels)
})

test('8-bit levels in the high byte are not taken for the other order', async () => {
  const levels = hills(33, 33).map((metres) => Math.round(metres / 8) << 8)
  expect((await named(bytesOf(levels, true), 'a.raw')).max).toBe(Math.fround(Math.max(...levels) / 65535))
})

test.for([true, false])('a .raw of floats is read as floats (little: %s)', async (little) => {
  for (const values of [hills(48, 20), hills(48, 20).map(Math.round), hills(48, 20).map((h) => h / 2000)]) {
    const view = new DataView(new ArrayBuffer(values.length * 4))
    values.forEach((value, at) => view.setFloat32(at * 4, value, little))
    expect(await named(view.buffer, 'a.raw', { width: 48 })).toMatchObject({
      height: 20,
      data: Float32Array.from(values),
    })
  }
})

test('a .raw of signed heights is read as such, and one of 32-bit integers is refused', async () => {
  const metres = hills(33, 33).map((height) => Math.round(height - 900) + 0)
  expect(await named(bytesOf(metres, true), 'a.raw')).toMatchObject({
    data: Float32Array.from(metres),
    normalized: false,
  })
  const wide = Int32Array.from(hills(32, 32))
  await expectRefusal(named(wide, 'a.raw', { width: 32 }), 'unsupported-format', /neither 16-bit/)
})

test.for([
  [128, 32],
  [32, 128],
  [90, 40],
])('a %i × %i grid is not taken for the square of as many samples', async ([width, height]) => {
  const bytes = bytesOf(hills(width, height).map(Math.round), true)
  await expectRefusal(named(bytes, 'a.raw'), 'invalid-option', new RegExp(`at ${width}. Pass its width`))
  expect((await named(bytes, 'a.raw', { width })).height).toBe(height)
  expect((await named(bytesOf(hills(64, 64).map(Math.round), true), 'a.raw')).height).toBe(64)
})

test('size alone names no format against the ending, and the refusal names the options that do', async () => {
  const metres = hills(128, 32).map(Math.round)
  await expectRefusal(named(new ArrayBuffer(1201 * 1201 * 2), 'n44_w072.bil'), 'unsupported-format', /\.hdr/)
  await expectRefusal(
    named(bytesOf(metres, true), 'a.bil', { width: 128 }),
    'unsupported-format',
    /format: 'hgt'/,
  )
  await expectRefusal(named(new ArrayBuffer(129 * 129 * 2), 'a.dt1'), 'unsupported-format', /no known format/)
  const { data } = await named(bytesOf(metres, true), 'a.bil', { format: 'hgt', width: 128 })
  expect(data).toEqual(Float32Array.from(metres))
})

test.for([[[-40, -41]], [[-40, -32]], [[-2, 0, 0, 0, 0, 0, 0, 0]], [[8075, 2048]]])(
  'an .hgt that starts %j is not taken for another format',
  async ([start]) => {
    const metres = Array.from({ length: 25 }, (_, at) => start[at] ?? 3)
    expect([...(await named(bytesOf(metres, false), 'N44W072.hgt')).data]).toEqual(metres)
    expect([...(await loadHeightmap(bytesOf(metres, false), { format: 'hgt' })).data]).toEqual(metres)
  },
)

test('a size that makes no grid is refused', async () => {
  const load = (length: number, options = {}) =>
    loadHeightmap(new ArrayBuffer(length), { format: 'raw', ...options })
  await expectRefusal(load(12), 'invalid-file', /12 bytes.*no square.*width/)
  await expectRefusal(load(9), 'invalid-file', /9 bytes.*16-bit/)
  await expectRefusal(load(12, { width: 4 }), 'invalid-file', /rows of width 4/)
  await expectRefusal(load(1201 * 1200, { format: 'hgt' }), 'invalid-file', /truncated/)
  await expectRefusal(load(12, { width: 9000 }), 'too-large', /8193/)
  await expectRefusal(load(8194 * 2, { width: 1 }), 'too-large', /1 × 8194/)
  await expectRefusal(load(8194 ** 2 * 4), 'too-large', /8193/)
})
