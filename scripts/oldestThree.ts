// Runs the tests in a copy of the project that has the oldest three, and the oldest of every other peer.
import { execSync, spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { copyWorkingTree } from './workingTree.ts'

const copy = '.cache/oldest-three'

mkdirSync(copy, { recursive: true })
for (const entry of readdirSync(copy)) {
  if (entry !== 'node_modules') rmSync(join(copy, entry), { recursive: true })
}
copyWorkingTree(copy)

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
for (const [name, range] of Object.entries<string>(manifest.peerDependencies)) {
  manifest.devDependencies[name] = range.replace(/^\D+/, '')
}
writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest))

// Some development tools ask for newer peers than the library does.
execSync('npm install --force --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error', {
  cwd: copy,
  stdio: 'inherit',
})
const { status } = spawnSync(
  process.execPath,
  ['--import=tsx', 'scripts/test.ts', ...process.argv.slice(2)],
  {
    cwd: copy,
    stdio: 'inherit',
  },
)
process.exit(status ?? 1)
