import { SplatTerrain, createTerrain, type Terrain } from 'pickable-scene'
import { createRef } from 'react'

const cliffs = [35, 90]
const size = [4000, 4000]
const textures = { rock: { color: '#777' }, grass: { albedo: '/grass.jpg', scale: 8 } }
const biomes = {
  0: {
    altitude: [{ upTo: 9, texture: 'grass' }, { texture: 'rock' }],
    gradient: [{ slope: cliffs, texture: 'rock' }],
  },
}

export const made = createTerrain({
  heightmap: { source: '/a.png', encoding: 'terrarium' },
  size,
  textures,
  biomes,
})
export const element = (
  <SplatTerrain
    ref={createRef<Terrain>()}
    heightmap="/a.tif"
    {...{ size, textures, biomes }}
    position={[0, 1, 0]}
    onClick={(event) => event.point}
  />
)

// @ts-expect-error a terrain needs heights
export const bare = <SplatTerrain />
export const level = createTerrain({
  heightmap: '/a.tif',
  // @ts-expect-error a gradient rule needs a slope
  biomes: { 0: { gradient: [{ texture: 'rock' }] } },
})
