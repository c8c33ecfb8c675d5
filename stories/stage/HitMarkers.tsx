import { Line } from '@react-three/drei'
import { Pickable, type PickHit } from 'pickable-scene'
import type { ReactElement } from 'react'

/** A dot at each hit and the ray through them, to be seen by orbiting. `size` is a dot's radius. */
export function HitMarkers({ hits, size = 0.05 }: { hits: PickHit[]; size?: number }): ReactElement {
  return (
    <Pickable disabled>
      {hits.length > 1 && (
        <Line
          points={hits.map((hit) => hit.point)}
          color="#ffb02e"
          depthTest={false}
          transparent
          renderOrder={1}
        />
      )}
      {hits.map((hit) => (
        <mesh key={hit.key} position={hit.point} renderOrder={1}>
          <sphereGeometry args={[size, 16, 8]} />
          <meshBasicMaterial color="#ffb02e" depthTest={false} transparent toneMapped={false} />
        </mesh>
      ))}
    </Pickable>
  )
}
