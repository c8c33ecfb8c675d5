// Takes comments and indentation out of the shaders in dist. They are strings, so no app's minifier would.
import { readFileSync, writeFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'

const SHADER = /(?<=\/\* glsl \*\/\s*`)[^`]*/g

const shrink = (shader: string): string => shader.replace(/ *\/\/.*/g, '').replace(/\n\s+/g, '\n')

for (const file of globSync('dist/**/glsl/*.js')) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(SHADER, shrink))
}
