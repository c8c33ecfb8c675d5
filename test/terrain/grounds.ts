import * as THREE from 'three'
import { expect } from 'vitest'
import { seeded } from '../support/random.ts'

export function grid(width, height, at, Data = Float32Array) {
  return {
    width,
    height,
    data: Data.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width))),
  }
}

/** Waves and some roughness, within about ±`relief`. */
export function randomHills(seed, width, height, { relief = 10, holes = 0, rough = 0.03 } = {}) {
  const random = seeded(seed)
  const waves = Array.from({ length: 4 }, () => [random() * 0.3, random() * 0.3, random() * 6])
  return grid(width, height, (x, z) => {
    const sum = waves.reduce((total, [a, b, phase]) => total + Math.sin(a * x + b * z + phase) / 4, 0)
    return random() < holes ? NaN : relief * (sum + rough * random())
  })
}

export const BIOME_IDS = [0, 1, 300, 65535, 9]

/** Rules for all of `BIOME_IDS` but the last, with bounds at whole numbers so that rounded heights meet them. */
export function randomRules(seed, low, high, textureCount = 12) {
  const random = seeded(seed + 1000)
  const some = (most, make) => Array.from({ length: Math.floor(random() * (most + 1)) }, make)
  const texture = () => `t${Math.floor(random() * textureCount)}`
  const altitude = () => Math.round(low + random() * (high - low))
  const pair = (make) => [make(), make()].toSorted((a, b) => a - b)
  const rules = () => ({
    altitude: some(9, () => ({ upTo: random() < 0.1 ? undefined : altitude(), texture: texture() })),
    gradient: some(3, () => ({
      slope: pair(() => 15 * Math.floor(random() * 7)),
      altitude: random() < 0.5 ? pair(altitude) : undefined,
      texture: texture(),
    })),
  })
  return {
    textures: Object.fromEntries(
      Array.from({ length: textureCount }, (_, i) => [`t${i}`, { color: (i * 0x9e3779) & 0xffffff }]),
    ),
    biomes: Object.fromEntries(BIOME_IDS.slice(0, -1).map((id) => [id, rules()])),
    biomeMap: grid(5, 4, () => BIOME_IDS[Math.floor(random() * BIOME_IDS.length)], Uint16Array),
  }
}

/** The same triangles as a plain mesh, less those that touch a hole. */
export function plainMesh({ width, height, data }, size = [width - 1, height - 1]) {
  const geometry = new THREE.PlaneGeometry(size[0], size[1], width - 1, height - 1).rotateX(-Math.PI / 2)
  data.forEach((altitude, i) => geometry.attributes.position.setY(i, altitude || 0))
  const { array } = geometry.index
  for (let i = 0; i < array.length; i += 3) {
    if (array.subarray(i, i + 3).some((texel) => Number.isNaN(data[texel]))) array.fill(0, i, i + 3)
  }
  return new THREE.Mesh(geometry)
}

export const oneColor = (color) => ({
  textures: { only: { color } },
  biomes: { 0: { altitude: [{ texture: 'only' }] } },
})

export async function expectRefusal(work, code, message) {
  await expect(Promise.resolve().then(work)).rejects.toMatchObject({
    name: 'TerrainError',
    code,
    message: expect.stringMatching(message),
  })
}

/** Options under which a splat map is hard to bake exactly. */
export function splatCase(seed) {
  const heightmap = randomHills(seed, 33 + seed, 61 - seed, { holes: seed < 10 ? 0 : 0.1, rough: 0.2 })
  // Whole heights on whole cells land exactly on bounds.
  if (seed % 2) heightmap.data = heightmap.data.map(Math.round)
  return {
    heightmap,
    size: seed % 2 ? undefined : [37.3, 91.7],
    noise: seed % 4 < 2 ? undefined : { seed: seed - 9, altitude: 3, slope: 10, scale: seed },
    blendRadius: 0,
    ...randomRules(seed, -8, 8, seed % 3 ? 12 : 255),
  }
}
