import { webdriverio } from '@vitest/browser-webdriverio'
import { defineConfig } from 'vitest/config'
import { findFirefox } from './scripts/browser.ts'
import base from './vite.config.ts'
import { browserTests } from './vitest.config.ts'

const { firefox, geckodriver } = findFirefox()
// By default the driver listens on every interface.
const driver = { binary: geckodriver, host: '127.0.0.1' }
/** Firefox takes another server for its remote settings only with this variable. */
const offline = {
  env: { MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  prefs: { 'services.settings.server': 'data:,#remote-settings-dummy/v1' },
}

export default defineConfig({
  ...base,
  cacheDir: '.cache/firefox',
  test: {
    ...browserTests,
    exclude: [...browserTests.exclude, '**/*.chromium.*'],
    browser: {
      ...browserTests.browser,
      instances: [{ browser: 'firefox' }],
      provider: webdriverio({
        capabilities: {
          'moz:firefoxOptions': { binary: firefox, ...offline },
          'wdio:geckodriverOptions': driver,
        },
      }),
    },
  },
})
