import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'

/** The text of the README, the changelog and each page of the docs, by its path. */
export const PAGES: Record<string, string> = Object.fromEntries(
  globSync(['*.md', 'docs/**/*.md']).map((path) => [path, readFileSync(path, 'utf8')]),
)

/** The TypeScript blocks of a page. `line` is that of the opening fence. */
export function examplesIn(text: string): { language: string; line: number; code: string }[] {
  return [...text.matchAll(/^ *```(tsx?)\b.*\r?\n([^]*?)^ *```/gm)].map(
    ({ 1: language, 2: code, index }) => ({
      language,
      line: text.slice(0, index).split('\n').length,
      code,
    }),
  )
}

/** Every example as a file, padded so that an error has the line number that it has in its page. */
export function exampleFiles(pages: Record<string, string>): Record<string, string> {
  const files = Object.entries(pages).flatMap(([path, text]) =>
    examplesIn(text).map(({ language, line, code }) => [
      `${path}.${line}.${language}`,
      '\n'.repeat(line) + code,
    ]),
  )
  return Object.fromEntries(files)
}
