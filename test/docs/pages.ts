import { readdirSync, readFileSync } from 'node:fs'

export const PAGES = ['.', 'docs'].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`),
)

/** The TypeScript blocks of a page. `line` is that of the opening fence. */
export function examplesIn(page: string): { language: string; line: number; code: string }[] {
  const text = readFileSync(page, 'utf8')
  return [...text.matchAll(/^ *```(tsx?)\b.*\r?\n([^]*?)^ *```/gm)].map(
    ({ 1: language, 2: code, index }) => ({
      language,
      line: text.slice(0, index).split('\n').length,
      code,
    }),
  )
}
