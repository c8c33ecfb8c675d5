import { existsSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { dirname, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import type { Plugin } from 'vite'

/** `from 'x'`, `import 'x'`, `import('x')`, and a worker's `new URL('./x', …)`. */
const SPECIFIER = /(?:\bfrom |^import |\bimport\(|\bnew URL\((?='\.))'([^'\s]+)'/gm
const TYPE_IMPORT = /^(?:import|export) type [^']*'[^']+'/gm
const SCRIPT = /\.[jt]sx?$/
/** Vitest and Storybook serve their own modules, and files that are no scripts cannot be bundled. */
const NOT_BUNDLED = /^(?:vitest|storybook|@storybook)\b|\?|\.(?:css|json|wasm)$/

const isInstalled = (specifier: string): boolean =>
  existsSync(`node_modules/${specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')}`)

/** The packages that `entries` import, directly or through the project's other files. */
function importedPackages(entries: string[], ownEntries: Record<string, string>): string[] {
  const files = new Set(entries)
  const packages = new Set<string>()
  for (const file of files) {
    if (!SCRIPT.test(file) || file.includes('node_modules') || !existsSync(file)) continue
    const code = readFileSync(file, 'utf8').replace(TYPE_IMPORT, '')
    for (const [, specifier] of code.matchAll(SPECIFIER)) {
      if (specifier in ownEntries) files.add(ownEntries[specifier])
      else if (specifier.startsWith('.')) files.add(resolve(dirname(file), specifier))
      else if (!isBuiltin(specifier) && !NOT_BUNDLED.test(specifier) && isInstalled(specifier))
        packages.add(specifier)
    }
  }
  return [...packages].sort()
}

/**
 * Names, under `optimizeDeps`, every package that the tests, stories or benchmarks at hand import.
 *
 * Vite scans for them only while its cache is empty. One that it meets later reloads the page, which then
 * holds two Reacts and two threes. Naming them makes a new import renew the cache before the page opens.
 * `ownEntries` maps each of this package's entry points to its source file.
 */
export function prebundleImports(ownEntries: Record<string, string>): Plugin {
  return {
    name: 'prebundle-imports',
    // Vitest and Storybook name their entries in plugins of their own.
    enforce: 'post',
    config({ optimizeDeps }) {
      const entries = globSync(optimizeDeps?.entries ?? [], { absolute: true })
      const forJsx = ['react/jsx-runtime', 'react/jsx-dev-runtime']
      return { optimizeDeps: { include: [...forJsx, ...importedPackages(entries, ownEntries)] } }
    },
  }
}
