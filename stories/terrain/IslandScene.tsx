import { PickableScene, SplatTerrain, type Terrain, type TerrainOptions } from 'pickable-scene'
import { useMemo, useState, type ReactElement } from 'react'
import { Daylight, islandCanvas } from './Daylight.tsx'
import { ISLAND_RULES, makeIsland } from './island.ts'
import { Sea } from './Sea.tsx'
import { islandTextures } from './textures.ts'
import { Trees } from './Trees.tsx'

export interface IslandSceneProps extends Pick<
  TerrainOptions,
  'blendRadius' | 'biomeBlend' | 'heightBlend' | 'noise' | 'debug'
> {
  seed: number
  trees: boolean
  camera: [number, number, number]
  target: [number, number, number]
}

export function IslandScene({ seed, trees, camera, target, ...options }: IslandSceneProps): ReactElement {
  const island = useMemo(() => makeIsland(seed), [seed])
  const [terrain, setTerrain] = useState<Terrain | null>(null)
  return (
    <PickableScene {...islandCanvas(camera)}>
      <SplatTerrain
        ref={setTerrain}
        name="ground"
        {...island}
        textures={islandTextures()}
        biomes={ISLAND_RULES}
        {...options}
      />
      {trees && terrain && <Trees terrain={terrain} />}
      <Sea island={island} />
      <Daylight target={target} />
    </PickableScene>
  )
}
