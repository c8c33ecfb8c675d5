import { spawnSync } from 'node:child_process'
import { findChromium, NO_BROWSER } from './browser.ts'

const hasBrowser = findChromium() !== undefined
const projects = hasBrowser ? ['node', 'browser', 'stories'] : ['node']
const { status } = spawnSync(
  process.execPath,
  [
    'node_modules/vitest/vitest.mjs',
    'run',
    ...projects.map((name) => `--project=${name}`),
    ...process.argv.slice(2),
  ],
  { stdio: 'inherit' },
)

if (!hasBrowser) console.error(NO_BROWSER)
process.exit(hasBrowser ? (status ?? 1) : 1)
