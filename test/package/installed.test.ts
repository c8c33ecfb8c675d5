import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import manifest from '../../package.json'
import { copyWorkingTree } from '../../scripts/workingTree.ts'
import { examplesIn, PAGES } from '../docs/pages.ts'
import { addHeightmaps, expectMainJob, expectReadmeExample } from './jobs.ts'
import { InstalledApp, locked, MODES, run } from './InstalledApp.ts'

const outside = mkdtempSync(join(tmpdir(), 'pickable-scene-'))
const tarball = join(outside, `${manifest.name}-${manifest.version}.tgz`)

const THREE = locked('three', '@types/three')
const REACT = locked('react', 'react-dom', '@react-three/fiber', '@types/react', '@types/react-dom')
const NEXT = ['next@16.5.3', 'typescript@5', ...locked('@types/node')]

const README_EXAMPLE = examplesIn(PAGES['README.md'])[0].code

beforeAll(() => run(`npm pack --pack-destination "${outside}"`))
afterAll(() => rmSync(outside, { recursive: true }))

async function gitUrl() {
  const repository = join(outside, 'repository')
  copyWorkingTree(repository)
  const settings = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false'
  await run(`git init -q && git add . && git ${settings} commit -qm "Working tree"`, repository)
  return `git+${pathToFileURL(repository).href}`
}

/** Installs the package into `app` with three alone, and then beside React. */
function worksWhenInstalled(app, source, modes) {
  const expectToTypeCheck = async () => expect(await run(`npx tsc -p "${app.folder}"`)).toBe('')

  async function expectInNode(entry, name) {
    app.write('entry.js', `import { ${name} } from '${entry}'\nconsole.log(typeof ${name})`)
    expect(await app.run('node entry.js')).toBe('function\n')
  }

  describe('with three alone', () => {
    beforeAll(async () => {
      await app.install(await source(), ...THREE, ...locked('vite'))
      app.copy('core')
      await addHeightmaps(app)
    })

    test('React is not installed', () => {
      expect(
        ['react', 'react-dom', '@react-three'].filter((name) => app.has(`node_modules/${name}`)),
      ).toEqual([])
    })
    test.each(modes)('/core picks, and draws terrains, in %s', async (mode) =>
      expectMainJob(await app.serveWithVite(mode)),
    )
    test('/core imports in Node', () => expectInNode('pickable-scene/core', 'createPicker'))
    test('the app type-checks', expectToTypeCheck)
  })

  describe('beside React', () => {
    beforeAll(async () => {
      await app.install(...REACT)
      app.copy('react')
    })

    test('drei is not installed', () => expect(app.has('node_modules/@react-three/drei')).toBe(false))
    test.each(modes)('the main entry picks, and draws terrains, in %s', async (mode) =>
      expectMainJob(await app.serveWithVite(mode)),
    )
    test('the main entry imports in Node', () => expectInNode('pickable-scene', 'PickableScene'))
    test('the app type-checks', expectToTypeCheck)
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
    await expectReadmeExample(await app.serveWithVite(mode))
  })

  test('<PickableScene> and useDeepPick add at most 55 kB gzipped to a plain Canvas', async () => {
    const kB = async (name) =>
      (await bundleOf(name)).reduce((sum, script) => sum + gzipSync(script).length / 1000, 0)
    const added = (await kB('Picks')) - (await kB('Plain'))
    console.log(`Picking adds ${added.toFixed(1)} kB gzipped.`)
    expect(added).toBeLessThanOrEqual(55)
  })

  test('they bring along none of the tools that the app does not import', async () => {
    const bundle = (await bundleOf('Picks', '--minify=false')).join('\n')
    app.write('exports.js', "console.log(Object.keys(await import('pickable-scene')).join())")
    const exported = (await app.run('node exports.js')).trim().split(',')
    const bundled = exported.filter((name) =>
      new RegExp(`\\b(function\\*?|class|var|const) ${name}\\b`).test(bundle),
    )
    expect(bundled).toEqual(expect.arrayContaining(['PickableScene', 'useDeepPick']))
    const madeOf = ['PickableScene', 'useDeepPick', 'Picking', 'PickError', 'createPicker', 'raycastAll']
    expect(bundled.filter((name) => !madeOf.includes(name))).toEqual([])
    expect(bundle).not.toMatch(/dist\/terrain\/|geotiff|proj4/)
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

  test("the React entry begins with 'use client', and names each export as Next.js demands", () => {
    const entry = readFileSync(join(app.folder, 'node_modules/pickable-scene/dist/index.js'), 'utf8')
    expect(entry).toMatch(/^'use client'/)
    expect(entry).not.toMatch(/^export \*/m)
  })

  test.each(MODES)(
    "the README's example runs, and heightmaps load under the docs' policy, in %s",
    async (mode) => {
      const site = await app.serveWithNext(mode)
      await expectReadmeExample(site)
      await expectMainJob(site, 'terrain')
    },
  )
})
