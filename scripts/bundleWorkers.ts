// Bundles each worker into its `start` module in dist, as text that starts from a blob: URL. Apps then need no
// bundler set-up, and every bundler gives the same kind of worker for a Content Security Policy to allow.
import { rmSync, writeFileSync } from 'node:fs'
import { build, type Rolldown } from 'vite'

const FOLDER = 'terrain/heightmap/worker'

for (const name of ['general', 'tiff']) {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    build: {
      write: false,
      target: 'es2022',
      license: { fileName: `${name}.licenses.md` },
      lib: { entry: `src/${FOLDER}/${name}.worker.ts`, formats: ['iife'], name },
    },
  })) as Rolldown.RolldownOutput[]

  for (const file of output) {
    if (file.type === 'asset') {
      writeFileSync(`dist/${FOLDER}/${file.fileName}`, file.source)
      continue
    }
    const module = [
      `// Holds other packages' code: see ${name}.licenses.md.`,
      `const source = ${JSON.stringify(file.code)}`,
      'let url',
      "export const startWorker = () => new Worker((url ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }))))",
    ]
    writeFileSync(`dist/${FOLDER}/${name}.start.js`, `${module.join('\n')}\n`)
  }
  for (const ending of ['js', 'd.ts']) rmSync(`dist/${FOLDER}/${name}.worker.${ending}`)
}
