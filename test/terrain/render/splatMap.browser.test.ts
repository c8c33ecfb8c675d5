import { expect, test } from 'vitest'
import { grid, splatCase } from '../grounds.ts'
import { addTerrain, compareSplatMap, createTopView } from './terrainRig.ts'

test('the splat map equals sample() at every texel, seeds 0 to 15', async () => {
  const rig = createTopView(100, 8)
  const terrain = await addTerrain(rig, { heightmap: grid(2, 2, () => 0) })
  let textures = 0
  for (let seed = 0; seed < 16; seed++) {
    const options = splatCase(seed)
    const { heightmap } = options
    await terrain.update(options)
    const result = await compareSplatMap(rig, terrain, heightmap)
    const compared = heightmap.data.filter(Number.isFinite).length
    expect({ seed, ...result }).toMatchObject({ seed, compared, differing: 0 })
    textures += result.textures
    if (seed % 5 !== 4) continue
    terrain.paint({ x: 2, z: 3, radius: 5, texture: 't1' })
    expect({ seed, ...(await compareSplatMap(rig, terrain, heightmap)) }).toMatchObject({
      seed,
      compared,
      differing: 0,
    })
  }
  expect(textures).toBeGreaterThan(16 * 5)
})

test('a 45° ramp meets a bound of 45° at every texel', async () => {
  const rig = createTopView(100, 8)
  const heightmap = grid(50, 50, (x) => x * 3)
  const biomes = { 0: { gradient: [{ slope: [45, 45], texture: 'rock' }] } }
  const terrain = await addTerrain(rig, { heightmap, size: [147, 147], biomes })
  expect(terrain.sample(0, 0).texture).toBe('rock')
  expect(await compareSplatMap(rig, terrain, heightmap)).toEqual({
    compared: 2500,
    differing: 0,
    textures: 1,
  })
})
