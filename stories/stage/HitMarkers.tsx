import { Pickable, type PickHit } from 'pickable-scene'
import { useMemo, type ReactElement } from 'react'

/** A dot at each hit and the ray through them, to be seen by orbiting. */
export function HitMarkers({ hits }: { hits: PickHit[] }): ReactElement {
  const ends = useMemo(
    () => Float32Array.from([hits[0], hits.at(-1)].flatMap((hit) => hit?.point.toArray() ?? [])),
    [hits],
  )
  return (
    <Pickable disabled>
      {hits.length > 1 && (
        <lineSegments key={ends.join()} renderOrder={1}>
          <bufferGeometry>
            <bufferAttribute attach="attributes-position" args={[ends, 3]} />
          </bufferGeometry>
          <lineBasicMaterial color="#ffb02e" depthTest={false} transparent toneMapped={false} />
        </lineSegments>
      )}
      {hits.map((hit) => (
        <mesh key={hit.key} position={hit.point} renderOrder={1}>
          <sphereGeometry args={[0.05, 16, 8]} />
          <meshBasicMaterial color="#ffb02e" depthTest={false} transparent toneMapped={false} />
        </mesh>
      ))}
    </Pickable>
  )
}
