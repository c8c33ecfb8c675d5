// Runs the tests in a copy of the project that has the oldest three, and the oldest of every other peer.
import { readFileSync } from 'node:fs'
import { testWithPeers } from './testWithPeers.ts'

/** The first release in a range's last alternative. React 18 is allowed only so that `/core` installs beside it. */
const oldestOf = (range: string): string => range.split('||').at(-1)!.replace(/^\D+/, '')

const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'))
const oldest = Object.entries<string>(peerDependencies).map(([name, range]) => [name, oldestOf(range)])

// The stories are written for the newest releases.
const tests = ['--project=node', '--project=browser', ...process.argv.slice(2)]
testWithPeers('.cache/oldest-three', Object.fromEntries(oldest), tests)
