import { expect, test, vi } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { seeded } from '../../support/random.ts'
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
  ['download', 1201, 1201, [92.8, 92.1]],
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
  expect(await load(0, 0.25, 0.5, 900.5)).toMatchObject({ max: 900.5, normalized: false })
})

test('a RAW file that looks big-endian gets a warning, unless its order is given', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const slope = Array.from({ length: 400 }, (_, at) => at * 37)
  await loadHeightmap(bytesOf(slope, true), { format: 'raw' })
  await loadHeightmap(bytesOf(slope, false), { littleEndian: true })
  expect(warn).not.toHaveBeenCalled()
  await loadHeightmap(bytesOf(slope, false), { format: 'raw' })
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('littleEndian: false'))
  warn.mockRestore()
})

test('a size that makes no grid is refused', async () => {
  const load = (length: number, options = {}) =>
    loadHeightmap(new ArrayBuffer(length), { format: 'raw', ...options })
  await expectRefusal(load(12), 'invalid-file', /12 bytes.*no square.*width/)
  await expectRefusal(load(9), 'invalid-file', /9 bytes.*16-bit/)
  await expectRefusal(load(12, { width: 4 }), 'invalid-file', /rows of width 4/)
  await expectRefusal(load(1201 * 1200, { format: 'hgt' }), 'invalid-file', /truncated/)
  await expectRefusal(load(12, { width: 9000 }), 'too-large', /8193/)
  await expectRefusal(load(8194 * 2, { width: 1 }), 'too-large', /1 × 8194/)
  await expectRefusal(load(8194 ** 2 * 2), 'too-large', /8193/)
})
