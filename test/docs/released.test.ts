import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { exampleFiles } from './pages.ts'
import { typeErrors } from './typeErrors.ts'

/** The commit of each release. Programs that follow its docs must keep working. */
const RELEASES = { '0.1.0': '3db3fe5' }

const git = (...words) => execFileSync('git', words, { encoding: 'utf8' })

/** The text of each file of a commit whose path matches `pattern`. */
function filesAt(commit, pattern) {
  const paths = git('ls-tree', '-r', '--full-tree', '--name-only', commit).split('\n')
  return Object.fromEntries(
    paths.filter((path) => pattern.test(path)).map((path) => [path, git('show', `${commit}:${path}`)]),
  )
}

test.each(Object.entries(RELEASES))('the stories and examples of %s compile unchanged', (version, commit) => {
  const stories = filesAt(commit, /^stories\//)
  const examples = exampleFiles(filesAt(commit, /\.md$/))
  expect(Object.keys(stories).length).toBeGreaterThan(10)
  expect(Object.keys(examples).length).toBeGreaterThan(10)
  expect(typeErrors(`release-${version}`, { ...stories, ...examples }, { noUnusedLocals: false })).toBe('')
})
