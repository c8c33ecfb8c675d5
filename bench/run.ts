// `npm run bench -- picking rays` runs the files whose names hold those words, each in a new browser.
import { readdirSync } from 'node:fs'
import { cpus } from 'node:os'
import { chromium } from 'playwright'
import { createServer } from 'vite'
import { driver, launchOptions, WEBGPU_FLAGS } from '../scripts/browser.ts'
import type { Row } from './measure.ts'

const figure = (value: number): string => (value >= 1000 ? value.toFixed(0) : value.toPrecision(3))

function judge({ ours, peer, goal }: Row): { text: string; met: boolean } {
  const theirs = peer?.value ?? NaN
  if (!goal) return { text: '', met: true }
  if ('max' in goal) return { text: `at most ${goal.max}`, met: ours <= goal.max }
  if ('cost' in goal)
    return { text: `at most ${figure(goal.cost)}× the cost`, met: ours <= theirs * goal.cost }
  return { text: `at least ${goal.speedup}× faster`, met: ours * goal.speedup <= theirs }
}

function print(row: Row): void {
  const { name, ours, unit = 'ms', peer } = row
  const { text, met } = judge(row)
  const cells = [name, `${figure(ours)} ${unit}`]
  if (peer) {
    const ratio = peer.value / ours
    cells.push(`${peer.name}: ${figure(peer.value)} ${unit}`)
    cells.push(ratio >= 1 ? `${figure(ratio)}× better` : `${figure(1 / ratio)}× the cost`)
  }
  if (text) cells.push(`goal ${text}: ${met ? 'met' : 'MISSED'}`)
  if (!met) process.exitCode = 1
  console.log(cells.join(' | '))
}

const words = process.argv.slice(2)
const files = readdirSync('bench').filter(
  (file) => /\.bench\.tsx?$/.test(file) && (words.length === 0 || words.some((word) => file.includes(word))),
)

const server = await createServer({
  cacheDir: '.cache/bench',
  logLevel: 'warn',
  optimizeDeps: { entries: ['bench/*.bench.{ts,tsx}'] },
  server: {
    host: '127.0.0.1',
    hmr: false,
    watch: null,
    // Isolation gives performance.now() steps of 5 µs in place of 100.
    headers: { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' },
  },
})
await server.listen()

try {
  console.log(`${cpus().length} × ${cpus()[0].model}, WebGL driver: ${driver}`)
  for (const file of files) {
    const flags = file.includes('webgpu') ? WEBGPU_FLAGS : []
    const browser = await chromium.launch(
      launchOptions('--js-flags=--expose-gc', '--enable-precise-memory-info', ...flags),
    )
    try {
      console.log(`\n${file} (Chromium ${browser.version()})`)
      const page = await browser.newPage({ viewport: { width: 1280, height: 720 } })
      page.on('console', (message) => message.type() === 'error' && console.error(message.text()))
      await page.exposeFunction('report', print)
      await page.goto(`${server.resolvedUrls?.local[0]}bench/index.html`)
      await page.evaluate(
        `import('/bench/${file}').then((bench) => bench.default(report)).then(() => new Promise(requestAnimationFrame))`,
      )
    } finally {
      await browser.close()
    }
  }
} finally {
  await server.close()
}
