import { loadHeightmap } from 'pickable-scene/core'
import { expect, test } from 'vitest'
import { randomRules } from '../terrain/grounds.ts'
import { addTerrain, compareSplatMap, createTopView } from '../terrain/render/terrainRig.ts'

test.each([
  ['N44W072.hgt', {}],
  ['white-mountains-513-int16.tif', {}],
  ['white-mountains-513.png', {}],
  ['sf-elev-float32.tif', {}],
  ['srtm-colorado.asc', {}],
  ['hugo_site.asc', {}],
  ['fuji-terrain-rgb.png', { encoding: 'terrain-rgb', size: [31_900, 31_900] }],
  ['terrarium.png', { encoding: 'terrarium', size: [7700, 7700] }],
])('on %s the splat map equals sample() at every texel', async (file, { encoding, size }) => {
  const rig = createTopView(100, 8)
  const heightmap = await loadHeightmap(`/elevation/${file}`, { encoding })
  const terrain = await addTerrain(rig, { heightmap, size, blendRadius: 0 })
  const { min, max } = terrain.getBounds()
  const noise = { altitude: 4, slope: 5 }
  for (const changes of [{}, randomRules(1, min.y, max.y), { ...randomRules(2, min.y, max.y), noise }]) {
    await terrain.update(changes)
    const { textures, ...counts } = await compareSplatMap(rig, terrain, heightmap)
    expect(counts).toEqual({ compared: heightmap.data.filter(Number.isFinite).length, differing: 0 })
    expect(textures).toBeGreaterThan(2)
  }
})
