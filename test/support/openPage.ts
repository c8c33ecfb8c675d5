// Runs in Node, for the tests that drive a whole site.
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright'
import { afterAll, expect, onTestFinished } from 'vitest'
import { CHEAP_PAGE_FLAGS, launchOptions, WEBGPU_FLAGS } from '../../scripts/browser.ts'

/** So that a request to another site, which fails its test, does not leave the machine either. */
const ONLY_LOOPBACK = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'
const FLAGS = { webgl: CHEAP_PAGE_FLAGS, webgpu: WEBGPU_FLAGS }

export type PageOptions = BrowserContextOptions & { renderer?: keyof typeof FLAGS }

/** The tests of a file share a browser for each renderer, and with it the shaders that it has compiled. */
const browsers: Record<string, Promise<Browser>> = {}
afterAll(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())))

/** A page of `site`. The test fails if it logs an error, if a request fails, or if it asks another site. */
export async function openPage(site: string, { renderer = 'webgl', ...options }: PageOptions): Promise<Page> {
  const browser = await (browsers[renderer] ??= chromium.launch(
    launchOptions(ONLY_LOOPBACK, ...FLAGS[renderer]),
  ))
  const page = await browser.newPage(options)
  page.setDefaultTimeout(120_000)
  const problems: string[] = []
  page.on('pageerror', (error) => problems.push(error.message))
  page.on('console', (message) => {
    if (message.type() === 'error') problems.push(`${message.text()} (${message.location().url})`)
  })
  page.on('response', (response) => {
    if (response.status() >= 400) problems.push(`${response.status()} for ${response.url()}`)
  })
  page.on('request', (request) => {
    if (/^https?:/.test(request.url()) && !request.url().startsWith(site))
      problems.push(`Asked for ${request.url()}`)
  })
  onTestFinished(async () => {
    await page.close()
    expect(problems).toEqual([])
  })
  return page
}
