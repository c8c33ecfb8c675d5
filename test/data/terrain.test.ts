import { loadHeightmap } from 'pickable-scene/core'
import { expect, test } from 'vitest'
import { randomRules } from '../terrain/grounds.ts'
import { addTerrain, compareSplatMap, createTopView } from '../terrain/render/terrainRig.ts'

test.each(['white-mountains-513-int16.tif', 'sf-elev-float32.tif', 'srtm-colorado.asc', 'hugo_site.asc'])(
  'on %s the splat map equals sample() at every texel, by default and with the rules of seed 1',
  async (file) => {
    const rig = createTopView(100, 8)
    const heightmap = await loadHeightmap(`/elevation/${file}`)
    const terrain = await addTerrain(rig, { heightmap, blendRadius: 0 })
    for (const changes of [
      {},
      { ...randomRules(1, heightmap.min, heightmap.max), noise: { altitude: 4, slope: 5 } },
    ]) {
      await terrain.update(changes)
      const { differing, textures } = compareSplatMap(rig, terrain, heightmap)
      expect(differing).toBe(0)
      expect(textures).toBeGreaterThan(2)
    }
  },
)
