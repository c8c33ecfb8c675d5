import { expect, test } from 'vitest'
import { loadBiomeMap } from '../../../src/terrain/heightmap/loadBiomeMap.ts'
import { seeded } from '../../support/random.ts'
import { expectRefusal } from './refusal.ts'
import { writePng } from './writePng.ts'

const [RED, GREEN, PINK] = [
  [255, 0, 0],
  [0, 255, 0],
  [255, 0, 255],
]
/** Olive is the even mix of red and green. */
const palette = { '#ff0000': 1, '#00FF00': 2, '#808000': 3 }
const mix = (share: number) => RED.map((level, at) => Math.round(level + (GREEN[at] - level) * share))

async function load(width: number, height: number, colourAt: (x: number, y: number) => number[]) {
  const samples = Array.from({ length: width * height }, (_, at) =>
    colourAt(at % width, Math.floor(at / width)),
  ).flat()
  const source = await writePng({ width, height, samples, colourType: 2 })
  return [...(await loadBiomeMap({ source, palette })).data]
}

test('indexed, grey, 16-bit and transparent pixels give exact ids', async () => {
  const ids = async (spec: object) => {
    const source = await writePng({ width: 3, height: 1, samples: [], ...spec })
    return [...(await loadBiomeMap({ source, palette: { '#2e7d32': 65535, white: 300, '#111': 7 } })).data]
  }
  const PLTE = [255, 255, 255, 0x2e, 0x7d, 0x32, 17, 17, 17, 1, 2, 3]
  expect(
    await ids({ colourType: 3, depth: 2, interlaced: true, samples: [1, 0, 2], chunks: { PLTE } }),
  ).toEqual([65535, 300, 7])
  expect(await ids({ depth: 4, samples: [1, 15, 1] })).toEqual([7, 300, 7])
  expect(await ids({ depth: 16, samples: [0x1111, 0xffff, 0x1111] })).toEqual([7, 300, 7])
  expect(await ids({ colourType: 4, samples: [17, 9, 0, 0, 255, 0] })).toEqual([7, 0, 300])
})

test.for([0, 1, 2, 3, 4, 5, 6, 7])(
  'a soft border at any angle joins a neighbour, never a third (seed %i)',
  async (seed) => {
    const random = seeded(seed)
    const [angle, softness] = [random() * Math.PI, 1 + random() * (seed % 2 ? 5 : 0.5)]
    const depth = (x: number, y: number) =>
      ((x - 16) * Math.cos(angle) + (y - 16) * Math.sin(angle)) / softness
    const ids = await load(32, 32, (x, y) => mix(Math.min(1, Math.max(0, depth(x, y) + 0.5))))
    ids.forEach((id, at) => {
      const inside = depth(at % 32, at >> 5)
      expect(Math.abs(inside) < 0.25 ? [1, 2] : [inside < 0 ? 1 : 2]).toContain(id)
    })
  },
)

test('a blend that happens to be a palette colour joins a neighbour too', async () => {
  const ids = await load(3, 3, (x, y) => [RED, y === 1 ? [128, 128, 0] : mix(y ? 0.6 : 0.4), GREEN][x])
  expect(ids).not.toContain(3)
  expect([ids[1], ids[7]]).toEqual([1, 2])
})

test('a line of a third biome stays, and a stray pixel goes', async () => {
  expect(await load(3, 1, (x) => [RED, [128, 128, 0], GREEN][x])).toEqual([1, 3, 2])
  expect(await load(3, 1, (x) => [RED, PINK, RED][x])).toEqual([1, 1, 1])
})

test('an area of unknown colour is named', async () => {
  await expectRefusal(
    load(4, 4, (x, y) => (x > 1 && y > 1 ? PINK : RED)),
    'invalid-file',
    /#ff00ff at column 2, row 2/,
  )
  await expectRefusal(
    load(9, 9, (x) => [RED, mix(0.25), GREEN][Math.floor(x / 3)]),
    'invalid-file',
    /#bf4000/,
  )
  await expectRefusal(
    load(8, 1, (x) => (x < 4 ? RED : PINK)),
    'invalid-file',
    /#ff00ff/,
  )
  await expectRefusal(
    load(1, 1, () => [0, 0, 1]),
    'invalid-file',
    /#000001/,
  )
})

test('a bad palette, another format and an abort are refused', async () => {
  const source = await writePng({ width: 1, height: 1, samples: [0] })
  await expectRefusal(loadBiomeMap({ source, palette: {} }), 'invalid-option', /must map colours/)
  await expectRefusal(loadBiomeMap({ source, palette: { forest: 1 } }), 'invalid-option', /"forest"/)
  await expectRefusal(loadBiomeMap({ source, palette: { '#000': 65536 } }), 'invalid-option', /65536/)
  await expectRefusal(loadBiomeMap({ source, palette: { '#000': 1, black: 2 } }), 'invalid-option', /two ids/)
  await expectRefusal(
    loadBiomeMap({ source: Uint8Array.of(255, 216, 255, 224), palette }),
    'unsupported-format',
    /no PNG/,
  )
  await expectRefusal(
    loadBiomeMap({ source, palette }, { signal: AbortSignal.abort() }),
    'aborted',
    /aborted/,
  )
})
