// What the installed apps must do, as a visitor sees it.
import { decode } from 'fast-png'
import type { Page } from 'playwright'
import { expect } from 'vitest'
import { openPage } from '../support/openPage.ts'
import { writePng } from '../terrain/heightmap/writePng.ts'
import { writeTiff } from '../terrain/heightmap/writeTiff.ts'

export const VIEWPORT = { width: 400, height: 400 }
export const PATIENCE = { interval: 500, timeout: 60_000 }

/** The altitude of each level heightmap, as the apps scale it. */
const ALTITUDES = { 'level.png': 5, 'large.tif': 20 }

export async function addHeightmaps(app) {
  const level = (width, height, value) => ({ width, height, samples: Array(width * height).fill(value) })
  app.write('public/level.png', await writePng({ ...level(32, 32, 0x8000), depth: 16 }))
  app.write('public/large.tif', await writeTiff({ ...level(600, 600, 2), type: 'Float64', deflate: true }))
}

/** Clicks the middle of the page until the page's text holds `text`. */
export async function clickUntil(page: Page, text: string | RegExp): Promise<void> {
  const click = async () => {
    await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2)
    return page.innerText('body')
  }
  await expect.poll(click, PATIENCE).toMatch(text)
}

/** Whether the page is green, a quarter of the way in from its corner. */
export async function isGreenAside(page: Page): Promise<boolean> {
  const clip = { x: VIEWPORT.width / 4, y: VIEWPORT.height / 4, width: 1, height: 1 }
  const [red, green, blue] = decode(await page.screenshot({ clip })).data
  return green > 2 * Math.max(red, blue, 20)
}

/** The app draws a terrain from a PNG and from a GeoTIFF, and picks through two boxes down to it. */
export async function expectMainJob(site: string, { path = '', renderer = 'webgl' }): Promise<void> {
  const page = await openPage(site, { viewport: VIEWPORT, renderer })
  const workers = []
  page.on('worker', (worker) => workers.push(worker))
  for (const [file, altitude] of Object.entries(ALTITUDES)) {
    await page.goto(`${site}${path}?${file}`)
    await clickUntil(page, `upper, lower, grass at ${altitude}.0`)
    await expect.poll(() => isGreenAside(page), PATIENCE).toBe(true)
    expect(workers.splice(0), `workers for ${file}`).toHaveLength(1)
  }
  const isOnWebGPU = await page.locator('canvas').evaluate((canvas) => canvas.getContext('webgpu') !== null)
  expect(isOnWebGPU).toBe(renderer === 'webgpu')
  await page.close()
}

/** A click in the middle of the page makes it show `text`. */
export async function expectClickToShow(site: string, text: string): Promise<void> {
  const page = await openPage(site, { viewport: VIEWPORT })
  await page.goto(site)
  await clickUntil(page, text)
  await page.close()
}
