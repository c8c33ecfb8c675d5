import { describe, expect, test } from 'vitest'
import { openStory, PHONE, serveStorybook } from './site.ts'

const site = await serveStorybook()
const eventually = (read) => expect.poll(read, { timeout: 30_000 })

describe.each(['webgl', 'webgpu'] as const)('on %s', (renderer) => {
  test.each([
    'picking-pickablescene--first-deep-pick',
    'picking-pickable--data-and-hit-area',
    'picking-instances--ten-thousand-boxes',
    'applications-building-inspector--building-inspector',
    'applications-model-inspector--model-inspector',
  ])('a tap lists hits in %s', async (id) => {
    const page = await openStory(site, id, { ...PHONE, renderer })
    await page.touchscreen.tap(205, 325)
    await page.locator('.stage-hits li').first().waitFor()
  })
})

test('a tap fills both lists of "What is drawn", whose panels leave the middle free', async () => {
  const page = await openStory(site, 'picking-what-is-drawn--beside-the-raycaster', PHONE)
  await page.touchscreen.tap(195, 350)
  await eventually(() => page.locator('.stage-hits').count()).toBe(2)
  const [top, bottom] = await Promise.all(
    (await page.locator('.stage-panel').all()).map((panel) => panel.boundingBox()),
  )
  expect(bottom.y - (top.y + top.height)).toBeGreaterThan(200)
})

test('a tap marks a box in the Highlight story', async () => {
  const page = await openStory(site, 'picking-highlight--hover-and-region', PHONE)
  const before = await page.screenshot()
  await page.touchscreen.tap(195, 320)
  await eventually(async () => before.equals(await page.screenshot())).toBe(false)
})

test('a tap moves the tower in the rays story, and it stays upright', async () => {
  const page = await openStory(site, 'rays-useraycast--line-of-sight', PHONE)
  const tower = () =>
    page.evaluate(() => {
      const [{ position, quaternion }] = findObjects(({ name }) => name === 'tower')
      return { place: position.toArray(), turn: quaternion.toArray() }
    })
  const before = await tower()
  await page.touchscreen.tap(150, 330)
  await eventually(async () => (await tower()).place).not.toEqual(before.place)
  expect((await tower()).turn).toEqual([0, 0, 0, 1])
})
