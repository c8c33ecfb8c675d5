import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vite'

const source = (file: string): string => fileURLToPath(new URL(`src/${file}`, import.meta.url))

/** Shared by the tests, the stories and the benchmarks, which import the package by its name. */
export default defineConfig({
  cacheDir: '.cache/vite',
  resolve: {
    alias: [
      { find: /^pickable-scene$/, replacement: source('index.ts') },
      { find: /^pickable-scene\/core$/, replacement: source('core.ts') },
    ],
  },
  // An import that Vite finds late reloads the page, which then holds two Reacts and two threes.
  optimizeDeps: {
    include: [
      'react',
      'react/jsx-runtime',
      'react/jsx-dev-runtime',
      'react-dom',
      'react-dom/client',
      'three',
      'three/webgpu',
      'three-mesh-bvh',
      '@react-three/fiber',
      '@react-three/drei',
      'fast-png',
      'geotiff',
    ],
  },
})
