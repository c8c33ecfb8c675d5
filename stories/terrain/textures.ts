import type { TextureDefinition } from 'pickable-scene'
import { MathUtils } from 'three'
import { cobbles, fractal, noise } from './noise.ts'

const SIDE = 256

/** Height and tone, each from 0 to 1, at a place in the tile. */
type Pattern = (u: number, v: number) => [height: number, tone: number]

const turf: Pattern = (u, v) => {
  const tufts = fractal(u, v, 16, 4, 1, 0.85)
  return [0.5 + 0.22 * tufts, 0.5 + 0.2 * tufts + 0.17 * fractal(u, v, 3, 3, 5)]
}

const ripples: Pattern = (u, v) => {
  const wave = Math.sin(2 * Math.PI * (11 * v + 3 * u + 0.9 * fractal(u, v, 4, 2, 9)))
  return [0.35 + 0.06 * wave, 0.5 + 0.06 * wave + 0.2 * fractal(u, v, 4, 6, 12, 0.85)]
}

const pebbles: Pattern = (u, v) => {
  const [inside, stone] = cobbles(u, v, 22, 22, 20)
  const dome = Math.sqrt(Math.min(inside * 1.6, 1))
  return [
    0.2 + dome * (0.2 + 0.5 * stone),
    0.15 + dome * (0.2 + 0.5 * stone) + 0.12 * fractal(u, v, 4, 5, 24, 0.8),
  ]
}

const crags: Pattern = (u, v) => {
  const rough = fractal(u, v, 4, 6, 30, 0.62)
  const [inside, block] = cobbles(u + 0.03 * rough, v + 0.03 * fractal(u, v, 6, 3, 38), 7, 4, 36)
  const crack = Math.min(inside * 9 + Math.max(0.45 + 1.2 * fractal(u, v, 3, 2, 47), 0), 1)
  const height = 0.36 + 0.2 * rough + crack * (0.05 + 0.2 * block)
  return [height, 0.24 + 0.2 * fractal(u, v, 8, 5, 41, 0.8) + crack * (0.14 + 0.24 * block)]
}

const strata: Pattern = (u, v) => {
  const bent = v + 0.012 * fractal(u, v, 3, 3, 50)
  const beds = noise(u * 2, bent * 12, 54, 2, 12) + 0.6 * noise(u * 3, bent * 40, 55, 3, 40)
  const rough = fractal(u, v, 12, 4, 56, 0.7)
  return [0.55 + 0.17 * beds + 0.07 * rough, 0.5 + 0.33 * beds + 0.12 * rough]
}

const channels = (hex: number): number[] => [hex >> 16, (hex >> 8) & 255, hex & 255]

/** An albedo map with the height in its alpha, and a normal map. `depth` is the relief's share of the tile's width. */
function paint(pattern: Pattern, dark: number, light: number, depth: number): TextureDefinition {
  const [from, to] = [channels(dark), channels(light)]
  const albedo = new ImageData(SIDE, SIDE)
  const normal = new ImageData(SIDE, SIDE)
  const heights = new Float32Array(SIDE * SIDE)
  for (let i = 0; i < heights.length; i++) {
    const [height, tone] = pattern((i % SIDE) / SIDE, Math.floor(i / SIDE) / SIDE)
    heights[i] = height
    for (let channel = 0; channel < 3; channel++)
      albedo.data[i * 4 + channel] = MathUtils.lerp(from[channel], to[channel], tone)
    albedo.data[i * 4 + 3] = height * 255
  }
  for (let i = 0; i < heights.length; i++) {
    const right = (heights[i] - heights[i - (i % SIDE) + ((i + 1) % SIDE)]) * depth * SIDE
    const up = (heights[(i + SIDE) % heights.length] - heights[i]) * depth * SIDE
    const scale = 127.5 / Math.sqrt(right * right + up * up + 1)
    normal.data.set([127.5 + right * scale, 127.5 + up * scale, 127.5 + scale, 255], i * 4)
  }
  return { albedo, normal }
}

let textures: Record<string, TextureDefinition> | undefined

/** Drawn on first use. */
export function islandTextures(): Record<string, TextureDefinition> {
  return (textures ??= {
    sand: { ...paint(ripples, 0xcdb88c, 0xf0e2bd, 0.02), scale: 9, grain: 0.1 },
    dunes: { ...paint(ripples, 0xcf9d5c, 0xecc587, 0.035), scale: 16, grain: 0.2 },
    grass: { ...paint(turf, 0x49702a, 0x9db24c, 0.01), scale: 9, grain: 0.45 },
    moss: { ...paint(turf, 0x24421f, 0x587a35, 0.014), scale: 12, grain: 0.5 },
    heath: { ...paint(turf, 0x55562f, 0x9c9759, 0.016), scale: 14, grain: 0.5 },
    clay: { ...paint(pebbles, 0xb07443, 0xd69f63, 0.006), scale: 14, grain: 0.35 },
    scree: { ...paint(pebbles, 0x5e5952, 0xb0a89a, 0.012), scale: 11, grain: 0.3 },
    rock: { ...paint(crags, 0x4b4846, 0xa8a298, 0.05), scale: 30, grain: 0.4 },
    sandstone: { ...paint(strata, 0x8a4e35, 0xd6a06e, 0.04), scale: 30, grain: 0.2 },
    snow: { color: '#f2f5fa', grain: 0.1, normalScale: 2.5, gloss: 0.35, scale: 24 },
  })
}
