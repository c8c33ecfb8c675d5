import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import manifest from '../../package.json'
import { copyWorkingTree } from '../../scripts/workingTree.ts'
import { examplesIn } from '../docs/pages.ts'
import { writePng } from '../terrain/heightmap/writePng.ts'
import { writeTiff } from '../terrain/heightmap/writeTiff.ts'
import { InstalledApp, run } from './InstalledApp.ts'
import { clickUntil, colourAside, openPage } from './visit.ts'

const outside = mkdtempSync(join(tmpdir(), 'pickable-scene-'))
const tarball = join(outside, `${manifest.name}-${manifest.version}.tgz`)
const MODES = ['dev', 'production'] as const

beforeAll(() => run(`npm pack --pack-destination "${outside}"`))
afterAll(() => rmSync(outside, { recursive: true }))

async function gitUrl() {
  const repository = join(outside, 'repository')
  copyWorkingTree(repository)
  const settings = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false'
  await run(`git init -q && git add . && git ${settings} commit -qm "Working tree"`, repository)
  return `git+${pathToFileURL(repository).href}`
}

async function addHeightmaps(app) {
  const level = (width, height, value) => ({ width, height, samples: Array(width * height).fill(value) })
  mkdirSync(join(app.folder, 'public'))
  app.write('public/level.png', await writePng({ ...level(32, 32, 0x8000), depth: 16 }))
  app.write('public/small.tif', await writeTiff({ ...level(32, 32, 1), type: 'Int16', deflate: true }))
  // One strip that is too large to inflate on the page's thread.
  app.write('public/large.tif', await writeTiff({ ...level(600, 600, 2), type: 'Float64', deflate: true }))
}

const APP = readFileSync('test/package/app/src/App.tsx')

function worksWhenInstalled(app) {
  test.each(MODES)('deep-picks, and draws terrains from PNG and GeoTIFF, in %s', async (mode) => {
    app.write('src/App.tsx', APP)
    const site = await app.serve(mode)
    const page = await openPage(site)
    const workers = []
    page.on('worker', (worker) => workers.push(worker))
    for (const [file, altitude] of Object.entries({ 'level.png': 5, 'small.tif': 10, 'large.tif': 20 })) {
      await page.goto(`${site}?${file}`)
      await clickUntil(page, `upper, lower, grass at ${altitude}.0`)
      const [red, green, blue] = await colourAside(page)
      expect(green).toBeGreaterThan(2 * Math.max(red, blue, 20))
      expect(workers).toHaveLength(file === 'large.tif' ? 1 : 0)
    }
  })

  test('both entries import in Node', async () => {
    const script = `Promise.all([import('pickable-scene'), import('pickable-scene/core')])
      .then(([main, core]) => console.log(typeof main.PickableScene, typeof core.createPicker))`
    app.write('entries.js', script)
    expect(await app.run('node entries.js')).toBe('function function\n')
  })

  test('the app type-checks', async () => {
    app.write('src/App.tsx', APP)
    expect(await run(`npx tsc -p "${app.folder}"`)).toBe('')
  })
}

describe('the tarball', () => {
  test('passes publint', () => run(`npx publint run "${tarball}" --strict`))
  test('passes attw', () => run(`npx attw "${tarball}" --profile esm-only --no-definitely-typed`))
})

describe('installed from the tarball', () => {
  const app = new InstalledApp(join(outside, 'from-tarball'))
  beforeAll(async () => {
    await app.install(`file:${tarball}`)
    await addHeightmaps(app)
  })

  worksWhenInstalled(app)

  test("the React entry begins with 'use client', and names each export as Next.js demands", () => {
    const entry = readFileSync(join(app.folder, 'node_modules/pickable-scene/dist/index.js'), 'utf8')
    expect(entry).toMatch(/^'use client'/)
    expect(entry).not.toMatch(/^export \*/m)
  })

  test.each(MODES)("the README's first example runs as written, in %s", async (mode) => {
    app.write('src/App.tsx', examplesIn('README.md')[0].code)
    const site = await app.serve(mode)
    const page = await openPage(site)
    await page.goto(site)
    await clickUntil(page, 'red, green, blue')
  })

  test('an app that only picks gains at most 30 kB gzipped beyond three-mesh-bvh', async () => {
    const kB = {}
    for (const name of ['Plain', 'WithBvh', 'Picks']) {
      const source = readFileSync(`test/package/size/${name}.tsx`)
      app.write(`src/${name}.tsx`, source)
      app.write('src/App.tsx', source)
      kB[name] = (await app.build()).reduce((sum, script) => sum + gzipSync(script).length / 1000, 0)
    }
    const [ours, bvh] = [kB.Picks - kB.Plain, kB.WithBvh - kB.Plain]
    console.log(`Picking adds ${ours.toFixed(1)} kB gzipped, and three-mesh-bvh alone ${bvh.toFixed(1)} kB.`)
    expect(ours - bvh).toBeLessThanOrEqual(30)
  })
})

describe('installed from a git URL', () => {
  const app = new InstalledApp(join(outside, 'from-git'))
  beforeAll(async () => {
    await app.install(await gitUrl())
    await addHeightmaps(app)
  })

  worksWhenInstalled(app)
})
