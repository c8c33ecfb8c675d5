import { OrbitControls } from '@react-three/drei'
import type { PickableSceneProps } from 'pickable-scene'
import type { ReactElement } from 'react'

const HAZE = '#c9dcec'

/** The canvas that the island stories share. Nothing in them moves, so frames are drawn on demand. */
export function islandCanvas(position: [number, number, number]): PickableSceneProps {
  return { shadows: 'percentage', frameloop: 'demand', camera: { position, fov: 32, near: 4, far: 20_000 } }
}

/** Afternoon sun, haze and orbit controls, sized for the island. */
export function Daylight({ target }: { target: [number, number, number] }): ReactElement {
  return (
    <>
      <color attach="background" args={[HAZE]} />
      <fog attach="fog" args={[HAZE, 900, 6000]} />
      <hemisphereLight args={['#bcd6ff', '#7a6c55', 1.15]} />
      <directionalLight
        position={[-760, 480, 330]}
        color="#ffedd2"
        intensity={3.4}
        castShadow
        shadow-mapSize={[2048, 2048]}
        shadow-normalBias={0.6}
      >
        <orthographicCamera attach="shadow-camera" args={[-520, 520, 400, -400, 200, 1800]} />
      </directionalLight>
      <OrbitControls
        makeDefault
        target={target}
        maxPolarAngle={1.52}
        maxDistance={3000}
        enableDamping={false}
      />
    </>
  )
}
