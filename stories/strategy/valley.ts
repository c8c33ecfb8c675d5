import type { Heightmap, TerrainOptions } from 'pickable-scene'
import { MathUtils } from 'three'
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js'

/** Metres a side. */
export const MAP_SIZE = 400
const SAMPLES = 257

/** Open fields between two ranges, with a lake. */
export function createValley(): Heightmap {
  const noise = new ImprovedNoise()
  const data = Float32Array.from({ length: SAMPLES * SAMPLES }, (_, i) => {
    const x = ((i % SAMPLES) / (SAMPLES - 1)) * 2 - 1
    const z = (Math.floor(i / SAMPLES) / (SAMPLES - 1)) * 2 - 1
    let rough = 0
    for (let scale = 3; scale < 60; scale *= 2) rough += (3 / scale) * noise.noise(x * scale, z * scale, 0.5)
    const ranges = MathUtils.smoothstep(Math.max(-z + 0.1, Math.abs(x) - 0.12), 0.45, 0.95)
    const lake = 1 - MathUtils.smoothstep(Math.hypot(x - 0.02, (z + 0.2) * 1.3), 0.04, 0.26)
    return 5 + rough * (4 + 30 * ranges) + 40 * ranges - 11 * lake
  })
  return { width: SAMPLES, height: SAMPLES, data }
}

export const GROUND = {
  size: [MAP_SIZE, MAP_SIZE],
  textures: {
    sand: { color: '#d8c795', grain: 0.15 },
    meadow: { color: '#7da653', grain: 0.2 },
    heath: { color: '#5c8547', grain: 0.3 },
    rock: { color: '#857f78', grain: 0.7 },
    snow: { color: '#f2f5fa' },
  },
  biomes: {
    0: {
      altitude: [
        { upTo: 1.5, texture: 'sand' },
        { upTo: 12, texture: 'meadow' },
        { upTo: 46, texture: 'heath' },
        { texture: 'snow' },
      ],
      gradient: [{ slope: [33, 90], texture: 'rock' }],
    },
  },
} satisfies Partial<TerrainOptions>
