import { SplatTerrain, type SplatTerrainProps } from 'pickable-scene'
import { useMemo, type ReactElement } from 'react'
import type { Texture } from 'three'
import { MAP_SIZE } from './valley.ts'

export interface FoggedGroundProps extends SplatTerrainProps {
  /** From 0, never seen, to 1, in sight. Its first row is the northmost. */
  sight: Texture
}

const fragment = /* glsl */ `
  float seen = texture(sight, position.xz / mapSize + 0.5).r;
  vec3 dusk = vec3(0.1, 0.12, 0.18) * dot(albedo, vec3(0.33));
  albedo = mix(dusk, albedo, seen * seen);`

/** A terrain that is dark where it is out of sight. */
export function FoggedGround({ sight, ...props }: FoggedGroundProps): ReactElement {
  const uniforms = useMemo(() => ({ sight: { value: sight }, mapSize: { value: MAP_SIZE } }), [sight])
  return <SplatTerrain {...props} shader={{ uniforms, fragment }} />
}
