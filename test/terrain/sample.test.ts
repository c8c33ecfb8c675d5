import { createTerrain } from 'pickable-scene/core'
import { expect, test } from 'vitest'
import { grid, randomHills, randomRules } from './grounds.ts'

const tan = (degrees) => Math.tan((degrees * Math.PI) / 180)
const textures = { gravel: {}, grass: {}, dirt: {}, stone: {} }
const biomes = {
  0: {
    altitude: [
      { upTo: 100, texture: 'dirt' },
      { upTo: 20, texture: 'gravel' },
      { upTo: 70, texture: 'grass' },
    ],
    gradient: [{ slope: [25, 75], altitude: [30, 70], texture: 'stone' }],
  },
}

test.each([
  [20, 0, 'gravel', 'altitude', 1],
  [21, 0, 'grass', 'altitude', 2],
  [70, 0, 'grass', 'altitude', 2],
  [30, 25, 'stone', 'gradient', 0],
  [70, 75, 'stone', 'gradient', 0],
  [50, 76, 'grass', 'altitude', 2],
  [71, 50, 'dirt', 'altitude', 0],
  [101, 0, null],
])('altitude %i at slope %i is %s', async (altitude, slope, texture, kind, index) => {
  const heightmap = grid(5, 5, (x) => altitude + (x - 2) * tan(slope))
  const sample = (await createTerrain({ heightmap, textures, biomes })).sample(0, 0)
  expect(sample).toMatchObject({ altitude, texture, biome: 0, rule: kind ? { kind, index } : null })
  expect(sample.slope).toBeCloseTo(slope, 3)
})

test('a plane has its true slope at edges, in corners and beside holes, on oblong cells', async () => {
  const heightmap = grid(7, 5, (x, z) => (x === 3 && z === 2 ? NaN : 0.6 * 2 * x - 0.8 * 5 * z))
  const rules = { 0: { gradient: [{ slope: [45, 45], texture: 'stone' }] } }
  const terrain = await createTerrain({ heightmap, size: [12, 20], textures, biomes: rules })
  heightmap.data.forEach((altitude, i) => {
    const sample = terrain.sample(2 * (i % 7) - 6, 5 * Math.floor(i / 7) - 10)
    if (Number.isNaN(altitude)) return expect(sample).toBeNull()
    expect(sample.texture).toBe('stone')
    expect(sample.altitude).toBeCloseTo(altitude, 5)
    expect(sample.normal.x * Math.SQRT2).toBeCloseTo(-0.6, 5)
    expect(sample.normal.z * Math.SQRT2).toBeCloseTo(0.8, 5)
  })
  expect([
    terrain.sample(6.01, 0),
    terrain.sample(0, -10.01),
    terrain.sample(NaN, 0),
    terrain.sample(0.5, 0),
  ]).toEqual([null, null, null, null])
})

test.each([1, 2, 3, 4, 5, 6])('samples follow the rules as written, seed %i', async (seed) => {
  const heightmap = randomHills(seed, 21, 17)
  const options = randomRules(seed, -8, 8)
  const terrain = await createTerrain({ heightmap, ...options })
  const at = (x, z) => heightmap.data[z * 21 + x]
  const within = (value, [low, high] = [-Infinity, Infinity]) => value >= low && value <= high
  for (let z = 1; z < 16; z++) {
    for (let x = 1; x < 20; x++) {
      const sobel = (rise) => (rise(-1) + 2 * rise(0) + rise(1)) / 8
      const gradient = Math.hypot(
        sobel((k) => at(x + 1, z + k) - at(x - 1, z + k)),
        sobel((k) => at(x + k, z + 1) - at(x + k, z - 1)),
      )
      const slope = (Math.atan(gradient) * 180) / Math.PI
      const sample = terrain.sample(x - 10, z - 8)
      const rules = options.biomes[sample.biome] ?? { gradient: [], altitude: [] }
      const bands = rules.altitude.toSorted((a, b) => (a.upTo ?? 1e9) - (b.upTo ?? 1e9))
      const rule =
        rules.gradient.find((each) => within(slope, each.slope) && within(at(x, z), each.altitude)) ??
        bands.find((each) => at(x, z) <= (each.upTo ?? 1e9))
      expect(sample.slope).toBeCloseTo(slope, 3)
      expect(sample.texture).toBe(rule?.texture ?? null)
      expect(sample.rule && rules[sample.rule.kind][sample.rule.index]).toBe(rule ?? null)
    }
  }
})

test('weights blend across the kernel and across a biome border, and any name is a name', async () => {
  const terrain = await createTerrain({
    heightmap: grid(40, 4, () => 0),
    biomeMap: { width: 2, height: 1, data: [7, 40000] },
    textures: JSON.parse('{ "__proto__": {}, "<b>": {} }'),
    biomes: { 7: { altitude: [{ texture: '__proto__' }] }, 40000: { altitude: [{ texture: '<b>' }] } },
  })
  expect(
    Object.entries(terrain.sample(0, 0).weights).map(([name, share]) => [name, share.toFixed(6)]),
  ).toEqual([
    ['__proto__', '0.500000'],
    ['<b>', '0.500000'],
  ])
  expect(terrain.sample(2.5, 0)).toMatchObject({ weights: { '<b>': 1 }, biomeWeights: { 40000: 1 } })
  await terrain.update({ biomeBlend: 10 })
  const sample = terrain.sample(2.5, 0)
  expect(sample).toMatchObject({ biome: 40000, texture: '<b>', biomeWeights: { 7: 3 / 11, 40000: 8 / 11 } })
  expect(sample.weights['<b>']).toBeCloseTo(8 / 11)
  await terrain.update({ biomeBlend: 0, blendRadius: 0 })
  expect(terrain.sample(0.1, 0).weights).toEqual({ '<b>': 1 })
})

test('noise moves a boundary by no more than asked, and by its seed', async () => {
  const terrain = await createTerrain({
    heightmap: grid(41, 41, (x) => x),
    textures,
    biomes: { 0: { altitude: biomes[0].altitude } },
  })
  const shore = () =>
    Array.from({ length: 41 }, (_, z) =>
      Array.from({ length: 41 }, (_, x) => terrain.sample(x - 20, z - 20).texture).indexOf('grass'),
    )
  expect(new Set(shore())).toEqual(new Set([21]))
  await terrain.update({ noise: { altitude: 5, seed: 1 } })
  const ragged = shore()
  expect(new Set(ragged).size).toBeGreaterThan(2)
  expect(Math.max(...ragged.map((x) => Math.abs(x - 21)))).toBeLessThanOrEqual(5)
  await terrain.update({ noise: { altitude: 5, seed: 2 } })
  expect(shore()).not.toEqual(ragged)
})

test.each([1e-3, 1, 5000])('default rules cover ground of relief %f in every biome', async (relief) => {
  const terrain = await createTerrain({
    heightmap: randomHills(1, 31, 31, { relief }),
    size: [relief * 20, relief * 20],
    biomeMap: { width: 2, height: 1, data: [3, 500] },
  })
  const found = new Set(
    Array.from(
      { length: 400 },
      (_, i) => terrain.sample(((i % 20) - 10) * relief, (i / 20 - 10) * relief).texture,
    ),
  )
  expect(found.has(null)).toBe(false)
  expect(found.size).toBeGreaterThan(2)
})
