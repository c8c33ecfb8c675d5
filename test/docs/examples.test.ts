import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { exampleFiles, PAGES } from './pages.ts'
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

// One run of the type checker serves all, since most of its time goes on the libraries. An error names its folder.
test("today's examples type-check, and so do the stories and examples of each release, unchanged", () => {
  const folders = { today: exampleFiles(PAGES) }
  expect(Object.keys(folders.today).length).toBeGreaterThan(0)
  for (const [version, commit] of Object.entries(RELEASES)) {
    const stories = filesAt(commit, /^stories\//)
    const examples = exampleFiles(filesAt(commit, /\.md$/))
    expect(Object.keys(stories).length).toBeGreaterThan(10)
    expect(Object.keys(examples).length).toBeGreaterThan(10)
    folders[`release-${version}`] = { ...stories, ...examples }
  }
  const files = Object.entries(folders).flatMap(([folder, texts]) =>
    Object.entries(texts).map(([path, text]) => [`${folder}/${path}`, text]),
  )
  expect(typeErrors('examples', Object.fromEntries(files), { noUnusedLocals: false })).toBe('')
})
