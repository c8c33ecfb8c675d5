import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vite'
import { prebundleImports } from './scripts/prebundleImports.ts'
import { serveBundlesAsTheyAre } from './scripts/serveBundlesAsTheyAre.ts'
import tsconfig from './tsconfig.json' with { type: 'json' }

/** The source file of each entry point of the package. */
const ownEntries = Object.fromEntries(
  Object.entries(tsconfig.compilerOptions.paths).map(([name, [file]]) => [
    name,
    fileURLToPath(new URL(file, import.meta.url)),
  ]),
)

/** Shared by the tests, the stories and the benchmarks, which import the package by its name. */
export default defineConfig({
  cacheDir: '.cache/vite',
  resolve: {
    alias: Object.entries(ownEntries).map(([name, file]) => ({
      find: new RegExp(`^${name}$`),
      replacement: file,
    })),
  },
  plugins: [prebundleImports(ownEntries), serveBundlesAsTheyAre()],
})
