import { storybookTest } from '@storybook/addon-vitest/vitest-plugin'
import { playwright } from '@vitest/browser-playwright'
import { defineConfig } from 'vitest/config'
import type { InlineConfig } from 'vitest/node'
import {
  CHEAP_PAGE_FLAGS,
  driver,
  KEEP_COMPILED_FLAG,
  launchOptions,
  WEBGPU_FLAGS,
} from './scripts/browser.ts'
import { BusyCores } from './scripts/BusyCores.ts'
import { pointerCommands } from './test/support/pointerCommands.ts'

const BROWSER_TESTS = 'test/**/*.browser.test.{ts,tsx}'
const PICKING_TESTS = 'test/{picking,scene,spatial}/**/*.browser.test.{ts,tsx}'
/** Each of these folders is a project with a command of its own, and no part of `npm test`. */
const SEPARATE = ['test/{compat,data,package,playground,sweep,webgpu}/**']
/** The checks on real files that start a server. */
const DATA_IN_NODE = 'test/data/*.node.test.ts'
const testsIn = (folder: string): string[] => [`test/${folder}/**/*.test.{ts,tsx}`]
/** These run on WebGL with the other browser tests, and again on each back end of WebGPURenderer. */
const DRAWN_TERRAIN = ['terrain/render', 'react/terrain'].flatMap(testsIn)
const base = './vite.config.ts'

/** While one page waits for the software renderer, a second keeps the other core busy. */
const maxWorkers = 2

function inBrowser(name: string, renderer = 'WebGL'): InlineConfig {
  const flags = renderer === 'WebGPU' ? WEBGPU_FLAGS : CHEAP_PAGE_FLAGS
  return {
    name,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers,
    // Files share a page: loading three, React and the library again takes longer than most files do.
    isolate: false,
    sequence: { setupFiles: 'list' },
    provide: { driver, renderer },
    browser: {
      enabled: true,
      headless: true,
      connectTimeout: 180_000,
      screenshotFailures: false,
      commands: pointerCommands,
      viewport: { width: 900, height: 700 },
      provider: playwright({ launchOptions: launchOptions(...flags, KEEP_COMPILED_FLAG) }),
      instances: [{ browser: 'chromium' }],
    },
  }
}

/** Node tests that build a site, and then open it in a browser. */
const drivingSites = (name: string): { test: InlineConfig } => ({
  test: { name, maxWorkers, testTimeout: 600_000, hookTimeout: 900_000, include: testsIn(name) },
})

const FAIL_ON_LOGS = 'test/support/setup.ts'
const setupFiles = [FAIL_ON_LOGS, 'test/support/resetPage.ts']

export const browserTests = {
  ...inBrowser('browser'),
  setupFiles,
  include: [BROWSER_TESTS],
  exclude: SEPARATE,
}

const storyTests = { ...inBrowser('stories'), setupFiles: [FAIL_ON_LOGS] }

export default defineConfig({
  test: {
    sequence: { sequencer: BusyCores },
    projects: [
      {
        extends: base,
        test: {
          name: 'node',
          maxWorkers,
          isolate: false,
          setupFiles: [FAIL_ON_LOGS, 'test/support/yieldToBrowser.ts'],
          testTimeout: 120_000,
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: [BROWSER_TESTS, ...SEPARATE],
        },
      },
      {
        extends: base,
        test: {
          ...browserTests,
          // The pages of one browser queue for its one GPU process, so each half of the files gets a browser.
          browser: {
            ...browserTests.browser,
            fileParallelism: false,
            instances: [
              { browser: 'chromium', name: 'picking', include: [PICKING_TESTS] },
              { browser: 'chromium', name: 'the rest', exclude: [...SEPARATE, PICKING_TESTS] },
            ],
          },
        },
      },
      {
        extends: base,
        plugins: [storybookTest({ tags: { exclude: ['webgpu-only'] } })],
        test: {
          ...storyTests,
          // A second page would load and compile all that the stories share again.
          browser: { ...storyTests.browser, fileParallelism: false },
        },
      },
      {
        extends: base,
        publicDir: '../shared/data',
        test: { ...inBrowser('data'), setupFiles, include: testsIn('data'), exclude: [DATA_IN_NODE] },
      },
      {
        extends: base,
        test: {
          name: 'data-node',
          maxWorkers,
          setupFiles: [FAIL_ON_LOGS, 'test/support/yieldToBrowser.ts'],
          testTimeout: 120_000,
          include: [DATA_IN_NODE],
        },
      },
      { extends: base, test: { ...inBrowser('compat'), setupFiles, include: testsIn('compat') } },
      {
        extends: base,
        test: {
          ...inBrowser('webgpu', 'WebGPU'),
          setupFiles,
          include: [...testsIn('webgpu'), ...DRAWN_TERRAIN],
        },
      },
      {
        extends: base,
        test: { ...inBrowser('forceWebGL', 'forceWebGL'), setupFiles, include: DRAWN_TERRAIN },
      },
      {
        extends: base,
        test: {
          name: 'sweep',
          maxWorkers,
          testTimeout: 300_000,
          hookTimeout: 300_000,
          include: testsIn('sweep'),
        },
      },
      drivingSites('package'),
      drivingSites('playground'),
    ],
  },
})

declare module 'vitest' {
  interface ProvidedContext {
    driver: string
    /** What the tests of drawn terrain draw with: 'WebGL', 'WebGPU' or 'forceWebGL'. */
    renderer: string
  }
}
