// Takes comments and spacing out of the shaders in dist. They are strings, so no app's minifier would.
import { readFileSync, writeFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'

const SHADER = /(?<=\/\* glsl \*\/\s*`)[^`]*/g
/** A directive, or a piece that is put in and may hold some, needs its line to itself. */
const NEEDS_OWN_LINE = /^(#|\$\{|$)/
/** Beside punctuation, unless that would join two operators, as in `a - -b`. */
const NEEDLESS_SPACE =
  / (?=[(),;{}?:])|(?<=[(),;{}?:]) |(?<=\w) (?=[-+*/%<>=!&|^])|(?<=[-+*/%<>=!&|^]) (?=\w)/g

const withoutComments = (shader: string): string => shader.replace(/ *\/\/.*/g, '').replace(/\n\s+/g, '\n')

function tightly(shader: string): string {
  let text = ''
  let canGoOn = false
  for (const [at, line] of withoutComments(shader).split('\n').entries()) {
    const isCode = !NEEDS_OWN_LINE.test(line)
    if (at > 0 && !(isCode && canGoOn)) text += '\n'
    // What a placeholder stands for may be a word, so the spaces of its line stay.
    text += isCode && !line.includes('${') ? line.replace(NEEDLESS_SPACE, '') : line
    canGoOn = isCode && /[;{}]$/.test(line)
  }
  return text
}

function shrinkAll(files: string, shrink: (shader: string) => string): void {
  for (const file of globSync(files)) writeFileSync(file, readFileSync(file, 'utf8').replace(SHADER, shrink))
}

shrinkAll('dist/picking/webgl/**/*.js', tightly)
// Users add GLSL to the terrain's, and a compiler's complaint quotes the lines around it.
shrinkAll('dist/terrain/**/glsl/*.js', withoutComments)
