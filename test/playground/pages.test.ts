import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { renderersOf } from '../../.storybook/renderer/renderersOf.ts'
import { storyApps } from '../../scripts/showCode/storyApps.ts'
import { openPage } from '../support/openPage.ts'
import { BUILT, DESKTOP, openStory, serveStorybook } from './site.ts'

const site = await serveStorybook()
const entries = Object.values(JSON.parse(readFileSync(`${BUILT}/index.json`, 'utf8')).entries)

/** A software renderer pays for each pixel. */
const SMALL = { viewport: { width: 320, height: 240 } }

test('the playground opens on its first story', async () => {
  const page = await openPage(site, DESKTOP)
  await page.goto(site)
  await page.frameLocator('#storybook-preview-iframe').locator('canvas[data-engine]').waitFor()
})

describe.each(['webgl', 'webgpu'] as const)('on %s', (renderer) => {
  const stories = entries.filter((entry) => entry.type === 'story' && renderersOf(entry).includes(renderer))

  test.each(stories)('$id opens with no error', async ({ id, tags }) => {
    const page = await openStory(site, id, { ...SMALL, renderer, drawsAtOnce: !tags.includes('draws-later') })
    expect(await page.locator('body.sb-show-errordisplay').count()).toBe(0)
    const isOnWebGPU = await page
      .locator('canvas[data-engine]')
      .first()
      .evaluate((canvas) => canvas.getContext('webgpu') !== null)
    expect(isOnWebGPU).toBe(renderer === 'webgpu')
  })
})

test.each(entries.filter(({ type }) => type === 'docs'))(
  '$id copies a whole app',
  async ({ id, importPath }) => {
    const page = await openPage(site, { ...SMALL, permissions: ['clipboard-read', 'clipboard-write'] })
    await page.goto(`${site}iframe.html?viewMode=docs&id=${id}`)
    await page.getByRole('button', { name: 'Copy code' }).first().click()
    const [app] = (await storyApps(resolve(importPath))).values()
    await expect
      .poll(() => page.evaluate(() => navigator.clipboard.readText()), { timeout: 60_000 })
      .toBe(app)
  },
)
