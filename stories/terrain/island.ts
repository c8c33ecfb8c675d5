import type { BiomeRules } from 'pickable-scene'
import { MathUtils } from 'three'
import { erode } from './erode.ts'
import { fractal, noise } from './noise.ts'

const { lerp, smoothstep } = MathUtils

/** Metres. The sea lies at altitude 0. */
export const ISLAND_WIDTH = 1024

export const BIOME_NAMES = ['meadow', 'forest', 'desert', 'tundra']
const [MEADOW, FOREST, DESERT, TUNDRA] = BIOME_NAMES.keys()

const BEACH = { upTo: 2, texture: 'sand' }

export const ISLAND_RULES: Record<number, Required<BiomeRules>> = {
  [MEADOW]: {
    altitude: [BEACH, { upTo: 75, texture: 'grass' }, { texture: 'heath' }],
    gradient: [{ slope: [40, 90], texture: 'rock' }],
  },
  [FOREST]: {
    altitude: [BEACH, { upTo: 80, texture: 'moss' }, { texture: 'heath' }],
    gradient: [{ slope: [43, 90], texture: 'rock' }],
  },
  [DESERT]: {
    altitude: [BEACH, { upTo: 22, texture: 'dunes' }, { texture: 'clay' }],
    gradient: [{ slope: [30, 90], texture: 'sandstone' }],
  },
  [TUNDRA]: {
    altitude: [BEACH, { upTo: 84, texture: 'heath' }, { upTo: 104, texture: 'scree' }, { texture: 'snow' }],
    gradient: [
      { slope: [53, 90], texture: 'rock' },
      { slope: [40, 90], altitude: [0, 122], texture: 'rock' },
    ],
  },
}

function ridges(u: number, v: number, seed: number): number {
  let [sum, strength] = [0, 0.6]
  for (let octave = 0; octave < 5; octave++) {
    const crest = (1 - Math.abs(noise(u * 4.2 * 2 ** octave, v * 4.2 * 2 ** octave, seed + octave))) ** 2
    sum += strength * crest
    strength *= 0.3 + 0.2 * crest
  }
  return sum
}

/** Level steps joined by cliffs. */
const terraces = (height: number, step: number): number =>
  step *
  (Math.floor(height / step) + 0.8 * smoothstep((height / step) % 1, 0.6, 0.9) + 0.2 * ((height / step) % 1))

function ground(u: number, v: number, seed: number): [altitude: number, biome: number] {
  const x = u - 0.5 + 0.06 * fractal(u, v, 4, 4, seed)
  const z = v - 0.5 + 0.06 * fractal(u, v, 4, 4, seed + 10)
  const inland = 1 - Math.hypot(x / 0.42, z / 0.37)
  const hills = fractal(u, v, 8, 5, seed + 20, 0.45)
  const coast =
    46 * inland * (inland < 0 ? 1.5 : smoothstep(inland, -0.35, 0.5)) +
    11 * hills * smoothstep(inland, -0.15, 0.5)
  const range = smoothstep(1 - Math.hypot((x + 0.05) / 0.4, (z + 0.1) / 0.29), 0, 1)
  const dry = 1 - Math.hypot((x - 0.25) / 0.24, (z - 0.13) / 0.23)
  const mesas =
    50 * smoothstep(dry, 0.1, 0.8) * smoothstep(inland, 0.03, 0.3) * Math.max(0.55 + 0.75 * hills, 0)
  const rough = Math.max(coast, -24) + range * (34 + 112 * ridges(u, v, seed + 30)) + mesas
  const altitude =
    rough > 0
      ? lerp(rough, terraces(rough, 19), smoothstep(dry, 0.05, 0.3) * smoothstep(rough, 3, 14))
      : rough
  if (dry > 0.1 && range < 0.25) return [altitude, DESERT]
  if (range > 0.45) return [altitude, TUNDRA]
  return [altitude, fractal(u, v, 5, 3, seed + 40) - 1.1 * x > 0.1 ? FOREST : MEADOW]
}

export interface Island {
  heightmap: { width: number; height: number; data: Float32Array; cellSize: number[] }
  biomeMap: { width: number; height: number; data: Uint8Array }
}

export function makeIsland(seed: number, side = 513): Island {
  const cell = ISLAND_WIDTH / (side - 1)
  const heights = new Float32Array(side * side)
  const biomes = new Uint8Array(side * side)
  for (let i = 0; i < heights.length; i++) {
    const [altitude, biome] = ground((i % side) / (side - 1), Math.floor(i / side) / (side - 1), seed * 100)
    heights[i] = altitude / cell
    biomes[i] = biome
  }
  const uneroded = heights.slice()
  erode(heights, side, side * side * 0.35)
  // Little rain falls on the desert, so its cliffs stay sheer.
  const data = heights.map(
    (height, i) => cell * (biomes[i] === DESERT ? lerp(height, uneroded[i], 0.6) : height),
  )
  return {
    heightmap: { width: side, height: side, data, cellSize: [cell, cell] },
    biomeMap: { width: side, height: side, data: biomes },
  }
}
