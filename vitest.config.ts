import { storybookTest } from '@storybook/addon-vitest/vitest-plugin'
import { playwright } from '@vitest/browser-playwright'
import { defineConfig } from 'vitest/config'
import type { InlineConfig } from 'vitest/node'
import { driver, launchOptions } from './scripts/browser.ts'
import { pointerCommands } from './test/support/pointerCommands.ts'

const BROWSER_TESTS = 'test/**/*.browser.test.{ts,tsx}'
const DATA_TESTS = 'test/data/**'
const PACKAGE_TESTS = 'test/package/**'
const base = './vite.config.ts'

/** Each project in a browser has its own group: software renderers use every core, so they take turns. */
function inBrowser(name: string, groupOrder: number): InlineConfig {
  return {
    name,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    fileParallelism: false,
    sequence: { groupOrder },
    provide: { driver },
    browser: {
      enabled: true,
      headless: true,
      connectTimeout: 180_000,
      screenshotFailures: false,
      commands: pointerCommands,
      viewport: { width: 900, height: 700 },
      provider: playwright({ launchOptions: launchOptions() }),
      instances: [{ browser: 'chromium' }],
    },
  }
}

const setupFiles = ['test/support/setup.ts']

export const browserTests = {
  ...inBrowser('browser', 1),
  setupFiles,
  include: [BROWSER_TESTS],
  exclude: [DATA_TESTS],
}

export default defineConfig({
  test: {
    projects: [
      {
        extends: base,
        test: {
          name: 'node',
          testTimeout: 60_000,
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: [BROWSER_TESTS, DATA_TESTS, PACKAGE_TESTS],
        },
      },
      { extends: base, test: browserTests },
      { extends: base, plugins: [storybookTest()], test: inBrowser('stories', 2) },
      {
        extends: base,
        publicDir: '../shared/data',
        test: { ...inBrowser('data', 3), setupFiles, include: ['test/data/**/*.test.{ts,tsx}'] },
      },
      {
        test: {
          name: 'package',
          testTimeout: 600_000,
          hookTimeout: 900_000,
          sequence: { groupOrder: 4 },
          include: [`${PACKAGE_TESTS}/*.test.ts`],
        },
      },
    ],
  },
})

declare module 'vitest' {
  interface ProvidedContext {
    driver: string
  }
}
