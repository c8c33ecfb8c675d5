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
      'three/addons/libs/meshopt_decoder.module.js',
      'three/addons/lines/Line2.js',
      'three/addons/lines/LineGeometry.js',
      'three/addons/lines/LineMaterial.js',
      'three/addons/loaders/DRACOLoader.js',
      'three/addons/loaders/GLTFLoader.js',
      'three/addons/math/ImprovedNoise.js',
      'three/addons/objects/Reflector.js',
      'three/addons/utils/BufferGeometryUtils.js',
      'three-mesh-bvh',
      '@react-three/fiber',
      '@react-three/drei',
      '@react-three/postprocessing',
      '@pmndrs/assets/fonts/inter_bold.woff.js',
      '@testing-library/react',
      'fast-png',
      'geotiff',
    ],
  },
})
