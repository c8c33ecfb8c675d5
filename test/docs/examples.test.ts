import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { examplesIn, PAGES } from './pages.ts'

const folder = '.cache/examples'

test('every example in the README and the docs type-checks', { timeout: 300_000 }, () => {
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(join(folder, 'docs'), { recursive: true })
  const files = PAGES.flatMap((page) =>
    examplesIn(page).map(({ language, line, code }) => {
      const file = `${page}.${line}.${language}`
      // Padded, so that an error has the line number that it has in the page.
      writeFileSync(join(folder, file), '\n'.repeat(line) + code)
      return file
    }),
  )
  const compilerOptions = { noUnusedLocals: false, moduleDetection: 'force' }
  const config = { extends: '../../tsconfig.json', compilerOptions, include: [], files }
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config))

  const { stdout, status } = spawnSync(`npx tsc -p ${folder}`, { shell: true, encoding: 'utf8' })
  expect(stdout).toBe('')
  expect(status).toBe(0)
  expect(files.length).toBeGreaterThan(0)
})

test.each(PAGES)('the links of %s lead to files that exist', (page) => {
  const targets = readFileSync(page, 'utf8').match(/(?<=\]\()(?!https?:)[^)#\s]+/g) ?? []
  expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([])
})
