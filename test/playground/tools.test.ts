// The three stories of the selection tools, each used for its main job.
import { expect, test } from 'vitest'
import { DESKTOP, frames, openStory, PHONE, serveStorybook } from './site.ts'

const site = await serveStorybook()
const eventually = (read) => expect.poll(read, { timeout: 60_000 })

/** Where a point of the world shows, in a story whose canvas fills the page and has an object called `name`. */
function onScreen(page, name: string, point: number[]): Promise<[number, number]> {
  return page.evaluate(
    (given) => {
      const [object] = findObjects((each) => each.name === given.name)
      const { camera, size } = object.__r3f.root.getState()
      const { x, y } = object.position.clone().fromArray(given.point).project(camera)
      return [((1 + x) / 2) * size.width, ((1 - y) / 2) * size.height]
    },
    { name, point },
  )
}

test.each([
  ['a mouse', DESKTOP, (page, x, y) => page.mouse.click(x, y)],
  ['a finger', PHONE, (page, x, y) => page.touchscreen.tap(x, y)],
])(
  'the measuring tool takes corners from beside them, and the area of a face, by %s',
  async (_, device, press) => {
    const page = await openStory(site, 'applications-measuring-tool--bearing-block', device)
    const status = () => page.getByRole('status').innerText()
    async function pressNear(point: number[]) {
      const [x, y] = await onScreen(page, 'Base', point)
      await press(page, x + 2, y + 3)
      await frames(page, 10)
    }
    await pressNear([6, 1, -3])
    await pressNear([6, 1, 3])
    await eventually(status).toContain('6.00 cm')
    await page.getByLabel('Area').check()
    await pressNear([2, 0.7, 3])
    await eventually(status).toContain('Base face: 12.00 cm²')
  },
)

test('a crate that is dragged onto another stands on it', async () => {
  const page = await openStory(site, 'applications-room-planner--crates-that-stack')
  const placeOfSmallest = () =>
    page.evaluate(() =>
      findObjects(({ name, scale }) => name === 'crate' && scale.x === 0.8)[0].position.toArray(),
    )
  await page.mouse.move(...(await onScreen(page, 'crate', await placeOfSmallest())))
  await page.mouse.down()
  await page.mouse.move(...(await onScreen(page, 'crate', [0.5, 1.2, -1.5])), { steps: 4 })
  await page.mouse.up()
  await eventually(placeOfSmallest).toEqual([0.5, expect.closeTo(1.6), -1.5])
})

test('a lasso among 200,000 live rows survives a sort, and comes back after a filter', async () => {
  const page = await openStory(site, 'applications-scatter-plot--linked-to-table')
  const counts = async () => (await page.locator('aside h1').innerText()).match(/[\d,]+/g)
  const selected = async () => Number((await counts())[0].replace(',', ''))
  const { x, y, width, height } = await page.locator('canvas').boundingBox()
  await page.keyboard.down('Shift')
  await page.mouse.move(x + width / 2 - 10, y + height / 2 - 10)
  await page.mouse.down()
  await page.mouse.move(x + width / 2 + 10, y + height / 2 - 10)
  await page.mouse.move(x + width / 2, y + height / 2 + 10)
  await page.mouse.up()
  await page.keyboard.up('Shift')
  await eventually(selected).toBeGreaterThan(10)
  const before = await counts()
  expect(before[1]).toBe('200,000')

  await page.getByRole('button', { name: 'Battery' }).click()
  await frames(page)
  expect(await counts()).toEqual(before)
  const sites = await page.locator('.plot-options input:checked').count()
  const boxes = (await page.locator('.plot-options input').all()).slice(0, sites)
  for (const box of boxes) await box.uncheck()
  await eventually(selected).toBe(0)
  for (const box of boxes) await box.check()
  await eventually(counts).toEqual(before)
})
