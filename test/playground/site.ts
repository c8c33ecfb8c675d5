import type { Page } from 'playwright'
import { preview } from 'vite'
import { afterAll } from 'vitest'
import { openPage, type PageOptions } from '../support/openPage.ts'

export const BUILT = 'storybook-static'
export const DESKTOP = { viewport: { width: 800, height: 480 } }
export const PHONE = { viewport: { width: 390, height: 640 }, hasTouch: true, isMobile: true }

/** Serves the built Storybook until the calling file's tests end, and resolves to its address. */
export async function serveStorybook(): Promise<string> {
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    build: { outDir: BUILT },
    preview: { host: '127.0.0.1', port: 0 },
  })
  afterAll(() => server.close())
  return server.resolvedUrls.local[0]
}

export async function frames(page: Page, count = 3): Promise<void> {
  for (let frame = 0; frame < count; frame++) await page.evaluate(() => new Promise(requestAnimationFrame))
}

/** A story by itself, once it has played and drawn. In the page, `findObjects(test)` searches every three.js scene. */
export async function openStory(
  site: string,
  id: string,
  { drawsAtOnce = true, ...options }: PageOptions & { drawsAtOnce?: boolean } = DESKTOP,
): Promise<Page> {
  const page = await openPage(site, options)
  await page.addInitScript(() => {
    const scenes = []
    // three tells its developer tools of each scene.
    globalThis.__THREE_DEVTOOLS__ = new EventTarget()
    globalThis.__THREE_DEVTOOLS__.addEventListener('observe', ({ detail: scene }) => {
      if (!scene.isScene) return
      scenes.push(scene)
      // WebGPURenderer has its canvas long before it has started. Scenes that R3F did not make are bakes and picks.
      scene.onAfterRender = () => (globalThis.hasDrawn ||= '__r3f' in scene && scene.children.length > 0)
    })
    globalThis.findObjects = (isWanted) =>
      scenes.flatMap((scene) => scene.getObjectsByProperty('isObject3D', true)).filter(isWanted)
  })
  await page.goto(`${site}iframe.html?id=${id}&globals=renderer:${options.renderer ?? 'webgl'}`)
  await page.waitForFunction(`window.__STORYBOOK_PREVIEW__?.currentRender?.phase === 'finished'`)
  if (drawsAtOnce) await page.waitForFunction('window.hasDrawn')
  await frames(page)
  return page
}
