import { execSync, spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { copyWorkingTree } from './workingTree.ts'

/** Runs Vitest in a copy of the project that has these versions of some packages, and exits as Vitest does. */
export function testWithPeers(copy: string, versions: Record<string, string>, tests: string[]): never {
  mkdirSync(copy, { recursive: true })
  for (const entry of readdirSync(copy)) {
    if (entry !== 'node_modules') rmSync(join(copy, entry), { recursive: true })
  }
  copyWorkingTree(copy)

  const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
  Object.assign(manifest.devDependencies, versions)
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest))

  const inCopy = { cwd: copy, stdio: 'inherit' } as const
  // Some development tools ask for other peers than the library does.
  execSync(
    'npm install --force --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error',
    inCopy,
  )
  const { status } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...tests], inCopy)
  process.exit(status ?? 1)
}
