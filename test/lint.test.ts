// The linter is what keeps the layers apart, so it is shown imports that it must refuse.
import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'

const REFUSED = [
  ['picking/search', '../webgl/Stage.ts'],
  ['picking/hits', '../gpu/readLedger.ts'],
  ['picking', './webgl/glsl/shaders.ts'],
  ['picking/highlight', 'three', 'WebGLRenderTarget'],
  ['picking/webgpu', '../webgl/glsl/shaders.ts'],
  ['scene', '../webgl/threeInternals.ts'],
  ['terrain/render', './webgl/glsl/splat.ts'],
  ['terrain', 'three', 'WebGLRenderer'],
  ['react/hooks', '../../picking/webgl/index.ts'],
  ['picking/view', '../request/Query.ts'],
  ['picking/candidates', '../samples/Sample.ts'],
  ['picking/samples', '../order/frontUnits.ts'],
  ['picking/order', '../hits/describeHit.ts'],
  ['picking/hits', '../search/runSearch.ts'],
  ['picking/webgl', '../search/runSearch.ts'],
  ['spatial', '../scene/walkScene.ts'],
  ['scene', '../picking/Picker.ts'],
  ['picking/search', '../../terrain/Terrain.ts'],
  ['terrain', 'react'],
]
const ALLOWED = [
  ['picking/webgl', '../../webgl/threeInternals.ts'],
  ['picking/search', '../hits/describeHit.ts'],
  ['terrain/render/webgl', 'three', 'WebGLRenderer'],
  ['react/hooks', '../../picking/Picker.ts'],
]

test('the linter refuses WebGL outside its folders, and imports that climb against the flow', () => {
  const root = mkdtempSync(join(tmpdir(), 'lint-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  copyFileSync('.oxlintrc.json', join(root, '.oxlintrc.json'))
  const files = [...REFUSED, ...ALLOWED].map(([folder, source, name = 'thing'], at) => {
    const file = `src/${folder}/case${at}.ts`
    mkdirSync(dirname(join(root, file)), { recursive: true })
    writeFileSync(join(root, file), `import { ${name} } from '${source}'\nexport default ${name}\n`)
    return file
  })
  const oxlint = resolve('node_modules/oxlint/bin/oxlint')
  const { stdout } = spawnSync(process.execPath, [oxlint, '--format=json', 'src'], {
    cwd: root,
    encoding: 'utf8',
  })
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }) => code.includes('no-restricted-imports'))
  expect(new Set(refused.map(({ filename }) => filename.replaceAll('\\', '/')))).toEqual(
    new Set(files.slice(0, REFUSED.length)),
  )
})
