// The ground of FoggedGround.tsx, in TSL.
import { SplatTerrain, type TerrainSurface } from 'pickable-scene/webgpu'
import type { ReactElement } from 'react'
import { dot, mix, texture, vec3 } from 'three/tsl'
import type { FoggedGroundProps } from './FoggedGround.tsx'
import { MAP_SIZE } from './valley.ts'

export function FoggedGround({ sight, ...props }: FoggedGroundProps): ReactElement {
  const shader = ({ albedo, position }: TerrainSurface): Partial<TerrainSurface> => {
    const seen = texture(sight, position.xz.div(MAP_SIZE).add(0.5)).r
    const dusk = vec3(0.1, 0.12, 0.18).mul(dot(albedo, vec3(0.33)))
    return { albedo: mix(dusk, albedo, seen.mul(seen)) }
  }
  return <SplatTerrain {...props} shader={shader} />
}
