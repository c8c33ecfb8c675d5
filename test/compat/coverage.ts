// Another library's objects cannot be taken apart, so the oracle is the frame with them and the frame without.
import { expect } from 'vitest'
import { readFrame } from '../support/rig.ts'

/** Of 255. Fainter pixels may go either way. */
const PLAINLY_DRAWN = 8

/**
 * Picks at a grid of pixels. Away from edges, `isIts` must hold for some hit just where `subject` changes the frame,
 * and the frame after the picks must equal the one before. Returns the hits for which it holds, with their pixels.
 */
export async function expectHitWhereDrawn(
  rig,
  subject,
  { isIts = (hit) => hit.object === subject, step = 5, least = 8, ...options } = {},
) {
  const { renderer, picker, camera } = rig
  const { width, height } = renderer.domElement
  const objects = []
  subject.traverse((object) => objects.push([object, object.layers.mask]))
  for (const [object] of objects) object.layers.disableAll()
  const without = readFrame(rig)
  for (const [object, mask] of objects) object.layers.mask = mask
  readFrame(rig)
  const before = readFrame(rig)
  const changeAt = (x, y) =>
    Math.max(
      ...[0, 1, 2, 3].map((i) =>
        Math.abs(before[4 * (y * width + x) + i] - without[4 * (y * width + x) + i]),
      ),
    )

  const pixels = []
  for (let y = 2; y < height - 2; y += step) {
    for (let x = 2; x < width - 2; x += step) {
      const changes = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => changeAt(x + dx, y + dy)))
      const isDrawn = changes.every((change) => change >= PLAINLY_DRAWN)
      if (isDrawn || changes.every((change) => change === 0))
        pixels.push({ x: x + 0.5, y: height - y - 0.5, isDrawn })
    }
  }
  const results = await Promise.all(pixels.map(({ x, y }) => picker.pick({ x, y, depth: 32, ...options })))
  const found = pixels.flatMap(({ x, y, isDrawn }, at) => {
    const { hits, complete, stats } = results[at]
    const its = hits.filter(isIts)
    expect([its.length > 0, complete, stats.engine], `at ${x}, ${y}`).toEqual([
      isDrawn,
      true,
      options.engine ?? 'gpu',
    ])
    return its.map((hit) => Object.assign(hit, { x, y, camera }))
  })
  expect(found.length).toBeGreaterThanOrEqual(least)
  await picker.pickRegion({ rect: { x: 0, y: 0, width, height }, ...options })
  expect(
    readFrame(rig).every((byte, at) => byte === before[at]),
    'the frame after the picks is the same',
  ).toBe(true)
  return found
}

/** Draws frames until the library has loaded or laid out what `isReady` waits for. */
export function drawUntil(draw, isReady) {
  return expect.poll(() => (draw(), isReady()), { timeout: 60_000, interval: 20 }).toBeTruthy()
}

/** Whether the frame has a pixel at a CSS point. */
export function isDrawnAt(rig, { x, y }) {
  const { width, height } = rig.renderer.domElement
  return readFrame(rig)[4 * ((height - 1 - y) * width + x) + 3] > 0
}
