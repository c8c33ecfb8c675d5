import { chromium, type Page } from 'playwright'
import { expect, onTestFinished } from 'vitest'
import { launchOptions } from '../../scripts/browser.ts'

export const VIEWPORT = { width: 400, height: 400 }

/** A page of `site`. The test fails if it logs an error, or asks anything of another site. */
export async function openPage(site: string): Promise<Page> {
  const browser = await chromium.launch(launchOptions())
  const page = await browser.newPage({ viewport: VIEWPORT })
  page.setDefaultTimeout(120_000)
  const problems = []
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()))
  await page.route(
    ({ href }) => !href.includes(site),
    (route) => {
      problems.push(`Asked for ${route.request().url()}`)
      return route.abort()
    },
  )
  onTestFinished(async () => {
    await browser.close()
    expect(problems).toEqual([])
  })
  return page
}

/** Clicks the middle of the page until the page's text holds `text`. */
export async function clickUntil(page: Page, text: string): Promise<void> {
  const click = async () => {
    await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2)
    return page.innerText('body')
  }
  await expect.poll(click, { interval: 1000, timeout: 120_000 }).toMatch(text)
}

/** The RGBA of the canvas, a quarter of the way in from its corner. */
export function colourAside(page: Page): Promise<number[]> {
  return page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d')
    context.drawImage(canvas, -canvas.width / 4, -canvas.height / 4)
    return [...context.getImageData(0, 0, 1, 1).data]
  })
}
