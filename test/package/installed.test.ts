import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import manifest from '../../package.json'
import { storyApps } from '../../scripts/showCode/storyApps.ts'
import { copyWorkingTree } from '../../scripts/workingTree.ts'
import { examplesIn, PAGES } from '../docs/pages.ts'
import { openPage } from '../support/openPage.ts'
import {
  addHeightmaps,
  clickUntil,
  expectClickToShow,
  expectMainJob,
  isGreenAside,
  PATIENCE,
  VIEWPORT,
} from './jobs.ts'
import { InstalledApp, locked, MODES, run } from './InstalledApp.ts'

const outside = mkdtempSync(join(tmpdir(), 'pickable-scene-'))
const tarball = join(outside, `${manifest.name}-${manifest.version}.tgz`)

const THREE = locked('three', '@types/three')
const REACT = locked('react', 'react-dom', '@react-three/fiber', '@types/react', '@types/react-dom')
const NEXT = ['next@16.5.3', 'typescript@5', ...locked('@types/node')]

const README_EXAMPLE = examplesIn(PAGES['README.md'])[0].code
const README_ANSWER = 'red, green, blue'

beforeAll(() => run(`npm pack --pack-destination "${outside}"`))
afterAll(() => rmSync(outside, { recursive: true }))

async function gitUrl() {
  const repository = join(outside, 'repository')
  copyWorkingTree(repository)
  const settings = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false'
  await run(`git init -q && git add . && git ${settings} commit -qm "Working tree"`, repository)
  return `git+${pathToFileURL(repository).href}`
}

/** Changing the imports is the whole migration. */
const toWebGPU = (code: string): string =>
  code
    .replace("from 'pickable-scene", "from 'pickable-scene/webgpu")
    .replace("from 'three'", "from 'three/webgpu'")
    .replaceAll('WebGLRenderer', 'WebGPURenderer')

/** Tests an entry and its WebGPU twin, with the app whose main file is `file` in the folder `template`. */
function entriesWork(app, modes, entry, template, file) {
  const source = readFileSync(`test/package/${template}/${file}`, 'utf8')
  const variants = [
    { renderer: 'webgl', name: entry, code: source },
    { renderer: 'webgpu', name: entry.replace('scene', 'scene/webgpu'), code: toWebGPU(source) },
  ] as const

  describe.each(variants)('$name', ({ renderer, name, code }) => {
    beforeAll(() => {
      app.copy(template)
      app.write(file, code)
    })

    test.each(modes)('does its main job in %s', async (mode) =>
      expectMainJob(await app.serveWithVite(mode), { renderer }),
    )
    test('type-checks', async () => expect(await run(`npx tsc -p "${app.folder}"`)).toBe(''))
    test('imports in Node', async () => {
      app.write('entry.js', `import { createPicker } from '${name}'\nconsole.log(typeof createPicker)`)
      expect(await app.run('node entry.js')).toBe('function\n')
    })
  })
}

/** Installs the package into `app` with three alone, and then beside React. */
function worksWhenInstalled(app, source, modes) {
  const installed = (...names) => names.filter((name) => app.has(`node_modules/${name}`))

  describe('with three alone', () => {
    beforeAll(async () => {
      await app.install(await source(), ...THREE, ...locked('vite'))
      await addHeightmaps(app)
    })
    test('React is not installed', () => expect(installed('react', 'react-dom', '@react-three')).toEqual([]))
    entriesWork(app, modes, 'pickable-scene/core', 'core', 'core.ts')
  })

  describe('beside React', () => {
    beforeAll(() => app.install(...REACT))
    test('drei is not installed', () => expect(installed('@react-three/drei')).toEqual([]))
    entriesWork(app, modes, 'pickable-scene', 'react', 'src/App.tsx')
  })
}

describe('the tarball', () => {
  test('passes publint', () => run(`npx publint run "${tarball}" --strict`))
  test('passes attw', () => run(`npx attw "${tarball}" --profile esm-only --no-definitely-typed`))
  test('installs beside React 18, for /core', () =>
    new InstalledApp(join(outside, 'react-18')).install(tarball, 'react@18', 'react-dom@18', ...THREE))
})

describe('from a git URL', () => {
  worksWhenInstalled(new InstalledApp(join(outside, 'from-git')), gitUrl, ['production'])
})

describe('from the tarball', () => {
  worksWhenInstalled(new InstalledApp(join(outside, 'from-tarball')), () => tarball, MODES)
})

describe('in a Vite app', () => {
  const app = new InstalledApp(join(outside, 'vite'))
  beforeAll(async () => {
    await app.install(tarball, ...THREE, ...REACT, ...locked('vite'))
    app.copy('react')
  })

  function bundleOf(name, flags = '') {
    app.write('src/App.tsx', readFileSync(`test/package/size/${name}.tsx`))
    return app.build(flags)
  }

  test.each(MODES)("the README's first example runs as written, in %s", async (mode) => {
    app.write('src/App.tsx', README_EXAMPLE)
    await expectClickToShow(await app.serveWithVite(mode), README_ANSWER)
  })

  test('<PickableScene> and useDeepPick add at most 55 kB, gzipped, to what a plain Canvas downloads', async () => {
    const kB = (scripts) => scripts.reduce((sum, script) => sum + gzipSync(script).length / 1000, 0)
    const plain = kB(await bundleOf('Plain'))
    const allChunks = kB(await bundleOf('Picks')) - plain
    const scripts = await app.downloadedScripts(async (page, site) => {
      await page.goto(site)
      await clickUntil(page, 'Hits: 1')
    })
    const downloaded = kB(scripts.map(({ text }) => text)) - plain
    console.log(
      `Picking adds ${downloaded.toFixed(1)} kB; ${allChunks.toFixed(1)} kB with the chunks never loaded.`,
    )
    expect(downloaded).toBeLessThanOrEqual(55)
    expect(allChunks).toBeLessThanOrEqual(72)
  })

  describe('code that is downloaded on use', () => {
    /** Opens the app with its lazy chunks held back. `release` takes what is to be done with their requests. */
    async function openHeldBack(query: string) {
      app.write('src/App.tsx', readFileSync('test/package/size/OnUse.tsx'))
      const site = await app.serveWithVite('production')
      const page = await openPage(site, { viewport: VIEWPORT })
      const { promise, resolve: release } = deferred()
      await page.route(/assets\/(gpuEvents|CpuBackend|highlight)-/, async (route) => (await promise)(route))
      await page.goto(`${site}?${query}`)
      await expect.poll(() => page.innerText('output'), PATIENCE).toBe('drawn')
      await page.mouse.click(VIEWPORT.width / 2, VIEWPORT.height / 2)
      expect(await page.innerText('output')).toBe('drawn')
      return { page, release }
    }

    function deferred() {
      let resolve
      return { promise: new Promise<(route) => void>((settle) => (resolve = settle)), resolve }
    }

    test.each([
      ['gpu', 'drawn, Over, Down, Up, Click, Out'],
      ['cpu', 'drawn, picked 1'],
    ])('loses no input that comes before it: %s', async (query, log) => {
      const { page, release } = await openHeldBack(query)
      await page.mouse.move(5, VIEWPORT.height - 5)
      release((route) => route.continue())
      await expect.poll(() => page.innerText('output'), PATIENCE).toBe(log)
    })

    test("the WebGPU entry's <Highlight> is drawn under a <PickableScene> for WebGL, once its painter is there", async () => {
      const { page, release } = await openHeldBack('highlight')
      expect(await isGreenAside(page)).toBe(false)
      release((route) => route.continue())
      await expect.poll(() => isGreenAside(page), PATIENCE).toBe(true)
    })
  })

  test('a <SplatTerrain> from a plain PNG downloads no code for tiles, GeoJSON, GeoTIFF or proj4', async () => {
    app.copy('react')
    await addHeightmaps(app)
    const scripts = await app.downloadedScripts(async (page, site) => {
      await page.goto(`${site}?level.png`)
      await clickUntil(page, 'grass at 5.0')
    })
    const paths = scripts.flatMap(({ modules }) => modules)
    expect(paths.filter((path) => path.includes('dist/terrain/render/'))).not.toEqual([])
    expect(paths.filter((path) => /\/tiles\/|Tiled|proj4|geotiff/.test(path))).toEqual([])
    // Every terrain checks its options, so the module that reads `overlays` is there.
    expect(paths.filter((path) => /terrain\/overlay\/(?!Overlay\.js)/.test(path))).toEqual([])
  })

  test('<PickableScene> and useDeepPick bring along none of the tools that the app does not import', async () => {
    const bundle = (await bundleOf('Picks', '--minify=false')).join('\n')
    app.write('exports.js', "console.log(Object.keys(await import('pickable-scene')).join())")
    const exported = (await app.run('node exports.js')).trim().split(',')
    const bundled = exported.filter((name) =>
      new RegExp(`\\b(function\\*?|class|var|const) ${name}\\b`).test(bundle),
    )
    expect(bundled).toEqual(expect.arrayContaining(['PickableScene', 'useDeepPick']))
    const madeOf = ['PickableScene', 'useDeepPick', 'Picking', 'PickError', 'createPicker', 'raycastAll']
    expect(bundled.filter((name) => !madeOf.includes(name))).toEqual([])

    const paths = (await app.bundledModules()).map(({ path }) => path)
    expect(paths.filter((path) => path.includes('dist/picking/'))).not.toEqual([])
    expect(paths.filter((path) => /\/terrain\/|geotiff|proj4|searchRegion|keepInside/.test(path))).toEqual([])
  })

  test('the WebGL entries bundle nothing of three/webgpu, and the WebGPU ones none of our GLSL', async () => {
    async function contentsOf(entry) {
      const imports = `import * as all from '${entry}'\nimport * as core from '${entry}/core'`
      app.write('src/App.tsx', `${imports}\nconsole.log(all, core)\nexport default () => null`)
      const modules = await app.bundledModules()
      const ours = modules.filter(({ path }) => path.includes('node_modules/pickable-scene/'))
      return {
        threeWebGPU: modules.some(({ path }) => /three\.(webgpu|tsl)/.test(path)),
        ourGLSL: ours.some(({ text }) => /void main\(|#include </.test(text)),
      }
    }
    expect(await contentsOf('pickable-scene')).toEqual({ threeWebGPU: false, ourGLSL: true })
    expect(await contentsOf('pickable-scene/webgpu')).toEqual({ threeWebGPU: true, ourGLSL: false })
  })

  test('the "Show code" of the first story runs as pasted', async () => {
    await app.install(...locked('@react-three/drei'))
    const [code] = (await storyApps(resolve('stories/PickableScene.stories.tsx'))).values()
    app.write('src/App.tsx', code)
    await expectClickToShow(await app.serveWithVite('production'), 'Housing')
  })
})

describe("in Next.js's App Router", () => {
  const app = new InstalledApp(join(outside, 'next'))
  beforeAll(async () => {
    await app.install(tarball, ...THREE, ...REACT, ...NEXT)
    app.copy('next')
    app.write('app/page.tsx', README_EXAMPLE)
    app.write('app/terrain/page.tsx', readFileSync('test/package/react/src/App.tsx'))
    await addHeightmaps(app)
  })

  test.each(['index', 'webgpu'])(
    "%s.js begins with 'use client', and names each export as Next.js demands",
    (name) => {
      const entry = readFileSync(join(app.folder, `node_modules/pickable-scene/dist/${name}.js`), 'utf8')
      expect(entry).toMatch(/^'use client'/)
      expect(entry).not.toMatch(/^export \*/m)
    },
  )

  test.each(MODES)(
    "the README's example runs, and heightmaps load under the docs' policy, in %s",
    async (mode) => {
      const site = await app.serveWithNext(mode)
      await expectClickToShow(site, README_ANSWER)
      await expectMainJob(site, { path: 'terrain' })
    },
  )
})
