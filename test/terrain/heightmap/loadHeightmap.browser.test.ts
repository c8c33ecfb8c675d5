import { expect, test, vi } from 'vitest'
import { loadHeightmap } from 'pickable-scene/core'
import { expectRefusal } from './refusal.ts'
import { writePng } from './writePng.ts'
import { writeTiff } from './writeTiff.ts'

/** Taller than one band of the canvas that reads it. */
const [WIDTH, HEIGHT] = [600, 500]
const ramp = (_: number, y: number) => [y >> 1, y >> 1, y >> 1]

function paint(colourAt: (x: number, y: number) => number[], type: string, quality = 1) {
  const image = new ImageData(WIDTH, HEIGHT)
  for (let at = 0; at < WIDTH * HEIGHT; at++)
    image.data.set([...colourAt(at % WIDTH, Math.floor(at / WIDTH)), 255], at * 4)
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT)
  canvas.getContext('2d')!.putImageData(image, 0, 0)
  return canvas.convertToBlob({ type, quality })
}

test.for(['image/jpeg', 'image/webp'])(
  'a lossy grey %s is within a few levels, and refused if cut',
  async (type) => {
    const blob = await paint(ramp, type, 0.95)
    const { width, height, data, normalized } = await loadHeightmap(blob)
    expect([width, height, normalized]).toEqual([WIDTH, HEIGHT, true])
    expect(data.findIndex((value, at) => !(Math.abs(value * 255 - (Math.floor(at / WIDTH) >> 1)) < 3))).toBe(
      -1,
    )
    for (const end of [20, blob.size >> 1, blob.size - 20]) {
      await expectRefusal(loadHeightmap(blob.slice(0, end)), 'invalid-file', /truncated/)
    }
  },
)

test('a lossless WebP holds an RGB code exactly', async () => {
  const blob = await paint((x, y) => [128 + (y >> 8), y & 255, x & 255], 'image/webp')
  const { data } = await loadHeightmap(blob, { encoding: 'terrarium' })
  expect(data.findIndex((value, at) => value !== Math.floor(at / WIDTH) + ((at % WIDTH) & 255) / 256)).toBe(
    -1,
  )
  await expectRefusal(loadHeightmap(blob), 'invalid-option', /needs an encoding/)
})

test('a 16-bit PNG keeps every bit, and damage is noticed', async () => {
  const png = await writePng({ width: 3, height: 1, depth: 16, samples: [32768, 32769, 32770] })
  expect(Array.from((await loadHeightmap(png)).data, (value) => Math.round(value * 65535))).toEqual([
    32768, 32769, 32770,
  ])
  await expectRefusal(loadHeightmap(png.with(-17, png.at(-17)! ^ 1)), 'invalid-file', /corrupt/)
})

test('a TIFF in one large strip is inflated in a worker, or on the page where none may start', async () => {
  const samples = Float32Array.from({ length: 1024 * 600 }, (_, at) => at / 4)
  const tiff = await writeTiff({ width: 1024, height: 600, samples, deflate: true })
  const firstWrong = async () =>
    (await loadHeightmap(tiff)).data.findIndex((value, at) => value !== samples[at])

  const post = vi.spyOn(Worker.prototype, 'postMessage')
  const terminate = vi.spyOn(Worker.prototype, 'terminate')
  expect(await firstWrong()).toBe(-1)
  expect([post.mock.calls.length, terminate.mock.calls.length]).toEqual([1, 1])

  const controller = new AbortController()
  post.mockImplementationOnce(() => controller.abort())
  await expectRefusal(loadHeightmap(tiff, { signal: controller.signal }), 'aborted', /aborted/)
  expect(terminate).toHaveBeenCalledTimes(2)

  const policy = Object.assign(document.createElement('meta'), {
    httpEquiv: 'Content-Security-Policy',
    content: "worker-src 'none'",
  })
  document.head.append(policy)
  expect(await firstWrong()).toBe(-1)
})
