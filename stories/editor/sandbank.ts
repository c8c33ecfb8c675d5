import { TextureDatabase, type SavedTerrain } from 'pickable-scene'
import { MathUtils } from 'three'
import { fractal } from '../terrain/noise.ts'

const SIDE = 257

/** A low, bare island to start from. Its textures are colours, so it can be saved. */
export function makeSandbank(): SavedTerrain {
  const data = Float32Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [u, v] = [(i % SIDE) / (SIDE - 1), Math.floor(i / SIDE) / (SIDE - 1)]
    const offshore = Math.hypot(u - 0.5, v - 0.5) + 0.09 * fractal(u, v, 4, 3, 7)
    return 3.5 - 10 * MathUtils.smoothstep(offshore, 0.24, 0.48) + 0.7 * fractal(u, v, 12, 4, 2)
  })
  return {
    heightmap: { width: SIDE, height: SIDE, data },
    database: TextureDatabase.from({
      textures: {
        sand: { color: '#dcc89a', grain: 0.2 },
        grass: { color: '#74924a', grain: 0.4 },
        forest: { color: '#48622f', grain: 0.5 },
        rock: { color: '#837e78', grain: 0.8, normalScale: 1.6 },
        snow: { color: '#eef1f5', grain: 0.12 },
        road: { color: '#b9a27c', grain: 0.25 },
      },
      biomes: {
        0: {
          altitude: [{ upTo: 1.2, texture: 'sand' }, { upTo: 34, texture: 'grass' }, { texture: 'snow' }],
          gradient: [{ slope: [42, 90], texture: 'rock' }],
        },
      },
    }),
    noise: { altitude: 0.6, slope: 5, scale: 6 },
  }
}
