// Runs the tests in a copy of the project that has the oldest three, and the oldest of every other peer.
import { execSync, spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { copyWorkingTree } from './workingTree.ts'

const copy = '.cache/oldest-three'

/** The first release in a range's last alternative. React 18 is allowed only so that `/core` installs beside it. */
const oldestOf = (range: string): string => range.split('||').at(-1)!.replace(/^\D+/, '')

mkdirSync(copy, { recursive: true })
for (const entry of readdirSync(copy)) {
  if (entry !== 'node_modules') rmSync(join(copy, entry), { recursive: true })
}
copyWorkingTree(copy)

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
for (const [name, range] of Object.entries<string>(manifest.peerDependencies)) {
  manifest.devDependencies[name] = oldestOf(range)
}
writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest))

const inCopy = { cwd: copy, stdio: 'inherit' } as const
// Some development tools ask for newer peers than the library does.
execSync(
  'npm install --force --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error',
  inCopy,
)

// The stories are written for the newest releases.
const tests = ['--project=node', '--project=browser', ...process.argv.slice(2)]
const { status } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...tests], inCopy)
process.exit(status ?? 1)
