import { SplatTerrain, type TerrainOptions } from 'pickable-scene'
import { useMemo, type ReactElement } from 'react'
import { makeIsland } from './island.ts'

export type LoneIslandProps = Pick<
  TerrainOptions,
  'heightScale' | 'blendRadius' | 'heightBlend' | 'noise' | 'debug'
>

export function LoneIsland(options: LoneIslandProps): ReactElement {
  const { heightmap } = useMemo(() => makeIsland(3, 257), [])
  return <SplatTerrain heightmap={heightmap} {...options} canvas={{ frameloop: 'demand' }} />
}
