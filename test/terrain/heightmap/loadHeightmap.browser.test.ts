import { expect, onTestFinished, test, vi } from 'vitest'
import { encodeHeightmap, loadHeightmap } from 'pickable-scene/core'
import { blobSource } from '../../../src/terrain/heightmap/input/ByteSource.ts'
import { Load } from '../../../src/terrain/heightmap/Load.ts'
import { JobRunner } from '../../../src/terrain/heightmap/worker/JobRunner.ts'
import { expectRefusal } from './refusal.ts'
import { writePng } from './writePng.ts'
import { writeTiff } from './writeTiff.ts'

const [WIDTH, HEIGHT] = [301, 500]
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

test('a WebP is read with no canvas, which some browsers add noise to, and its alpha 0 is a hole', async () => {
  const canvas = new OffscreenCanvas(2, 1)
  canvas
    .getContext('2d')!
    .putImageData(new ImageData(Uint8ClampedArray.of(0, 0, 0, 0, 128, 7, 64, 255), 2), 0, 0)
  const blob = await canvas.convertToBlob({ type: 'image/webp', quality: 1 })
  // With no worker the decoder runs here, where it can be watched.
  vi.stubGlobal('Worker', undefined)
  onTestFinished(() => void vi.unstubAllGlobals())
  const getContext = vi.spyOn(OffscreenCanvas.prototype, 'getContext')
  expect([...(await loadHeightmap(blob, { encoding: 'terrarium' })).data]).toEqual([NaN, 7.25])
  expect(getContext).not.toHaveBeenCalled()
})

test('many tiles share one worker, and those that are aborted leave the others alone', async () => {
  const tile = (level: number) =>
    writePng({ width: 1, height: 2, colourType: 2, samples: [128, level, 0, 128, 0, 0] })
  const tiles = await Promise.all(Array.from({ length: 20 }, (_, level) => tile(level)))
  const post = vi.spyOn(Worker.prototype, 'postMessage')
  const controller = new AbortController()
  const loads = tiles.map((bytes, at) =>
    loadHeightmap(bytes, { encoding: 'terrarium', signal: at % 2 ? controller.signal : undefined }).then(
      ({ max }) => max,
      ({ code }) => code,
    ),
  )
  await vi.waitUntil(() => post.mock.calls.length > 0, { interval: 0, timeout: 30_000 })
  const late = loadHeightmap(tiles[0], { encoding: 'terrarium', signal: controller.signal })
  controller.abort()
  await expectRefusal(late, 'aborted', /aborted/)
  const outcomes = await Promise.all(loads)
  outcomes.forEach((outcome, at) => expect(at % 2 ? [at, 'aborted'] : [at]).toContain(outcome))
  expect(new Set(post.mock.contexts).size).toBe(1)
  expect(tiles[0].length).toBeGreaterThan(0)
})

test('a large file is fed to the worker in parts, and an abort ends its worker', async () => {
  const samples = Float32Array.from({ length: 1024 * 600 }, (_, at) => at / 64)
  const tiff = await writeTiff({ width: 1024, height: 600, samples })
  const firstWrong = async () =>
    (await loadHeightmap(tiff)).data.findIndex((value, at) => value !== samples[at])
  expect(await firstWrong()).toBe(-1)

  const terminate = vi.spyOn(Worker.prototype, 'terminate')
  const controller = new AbortController()
  vi.spyOn(Worker.prototype, 'postMessage').mockImplementationOnce(() => controller.abort())
  await expectRefusal(loadHeightmap(tiff, { signal: controller.signal }), 'aborted', /aborted/)
  expect(terminate).toHaveBeenCalled()
  expect(await firstWrong()).toBe(-1)
})

test('a job runs on the page if its worker cannot start', async () => {
  const runner = new JobRunner(
    async () => ({ startWorker: () => new Worker('/no-such-worker.js', { type: 'module' }) }),
    async () => ({ jobs: { size: async (_: null, file) => ({ bytes: file.size }) } }),
  )
  const load = new Load('The file')
  expect(await runner.run('size', null, blobSource(new Blob(['abc']), load), load)).toEqual({ bytes: 3 })
})

test('a File from an iframe, and a PNG from encodeHeightmap, are read', async () => {
  const frame = document.body.appendChild(document.createElement('iframe'))
  const png = await encodeHeightmap({ width: 2, height: 1, data: [5, 9] }, 'png')
  const file = new (frame.contentWindow as typeof window).File([png], 'a.png')
  expect([...(await loadHeightmap(file)).data]).toEqual([0, 1])
  frame.remove()
})
