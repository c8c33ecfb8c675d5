import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { exampleFiles, PAGES } from './pages.ts'
import { typeErrors } from './typeErrors.ts'

test('every example in the README and the docs type-checks', () => {
  const files = exampleFiles(PAGES)
  expect(Object.keys(files).length).toBeGreaterThan(0)
  expect(typeErrors('examples', files, { noUnusedLocals: false })).toBe('')
})

test.each(Object.keys(PAGES))('the links of %s lead to files that exist', (page) => {
  const targets = PAGES[page].match(/(?<=\]\()(?!https?:)[^)#\s]+/g) ?? []
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([])
})
