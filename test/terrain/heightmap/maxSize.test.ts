import { expect, test } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { expectRefusal } from './refusal.ts'
import { serveFile } from './serve.ts'
import { writePng } from './writePng.ts'
import { georeference, TAG, writeTiff } from './writeTiff.ts'

/** Each image's heights are its width, to tell which was read. */
const level = (side: number, tags = {}) => ({
  width: side,
  height: side / 2,
  samples: Array(side * (side / 2)).fill(side),
  tile: 32,
  tags,
})
const overview = (side: number) => level(side, { [TAG.subfile]: [1] })
const pyramid = await writeTiff([
  level(1024, georeference([10, 10])),
  overview(512),
  overview(128),
  overview(64),
])

test.for([
  [2000, 1024, 1024],
  [513, 512, 512],
  [400, 400, 512],
  [129, 128, 128],
  [20, 20, 64],
])(
  'maxSize %i gives %i samples from the image of %i, over the same ground',
  async ([maxSize, width, from]) => {
    const cell = 10240 / width
    expect(await loadHeightmap(pyramid, { maxSize })).toMatchObject({
      width,
      height: width / 2,
      min: from,
      cellSize: [cell, cell],
      geo: { bounds: [cell / 2, cell / 2 - 5120, 10240 - cell / 2, -cell / 2] },
    })
  },
)

test('an overview is fetched by a few ranges, or whole from a server that ignores them', async () => {
  const ranged = await serveFile(pyramid)
  expect((await loadHeightmap(ranged.url, { maxSize: 128 })).max).toBe(128)
  expect(ranged.sent.bytes).toBeLessThan(pyramid.length / 8)
  expect(ranged.sent.requests).toBeLessThan(8)

  const plain = await serveFile(pyramid, { ranges: false })
  expect((await loadHeightmap(plain.url, { maxSize: 128 })).max).toBe(128)
  expect(plain.sent.requests).toBe(1)
})

test('a grid past the limit is refused with the name of maxSize, which reads it', async () => {
  const samples = Array.from({ length: 18000 }, (_, at) => (at % 9000 < 4500 ? 0 : 255))
  const png = await writePng({ width: 9000, height: 2, samples })
  const tiff = await writeTiff({ width: 9000, height: 2, samples })
  for (const bytes of [png, tiff]) {
    const { url } = await serveFile(bytes)
    await expectRefusal(loadHeightmap(url), 'too-large', /9000 × 2.*maxSize/)
    const { data, max } = await loadHeightmap(url, { maxSize: 2 })
    expect([...data]).toEqual([0, max, 0, max])
  }
})

test('scaling down averages the heights that a cell covers, and passes over holes', async () => {
  const samples = [3, 6, 9, 3, 6, 9, NaN, NaN, 12]
  const { data } = await loadHeightmap(await writeTiff({ width: 3, height: 3, samples }), { maxSize: 2 })
  expect([...data]).toEqual([4, 8, 4, expect.closeTo((6 / 4 + 9 / 2 + 12) / 1.75, 5)])
})
