import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { PAGES } from './pages.ts'

test.each(Object.keys(PAGES))('the links of %s lead to files that exist', (page) => {
  const targets = PAGES[page].match(/(?<=\]\()(?!https?:)[^)#\s]+/g) ?? []
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([])
})
