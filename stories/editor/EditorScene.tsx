import { OrbitControls } from '@react-three/drei'
import { Scatter, SplatTerrain, type SavedTerrain, type Terrain, type TerrainSample } from 'pickable-scene'
import type { ReactElement, Ref } from 'react'
import { MOUSE, type Vector3 } from 'three'

interface EditorSceneProps {
  ref: Ref<Terrain>
  ground: SavedTerrain
  /** The stops of the road that is being planned. */
  stops: Vector3[]
  /** Metres between trees. */
  treeSpacing: number
}

const HAZE = '#c9dcec'
/** The left button is often a brush's, so the right one orbits too. */
const BUTTONS = { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: MOUSE.ROTATE }

const suitsTrees = ({ weights, altitude }: TerrainSample): number =>
  altitude > 0.5 && !weights.road ? (weights.forest ?? 0) : 0

export function EditorScene({ ref, ground, stops, treeSpacing }: EditorSceneProps): ReactElement {
  return (
    <>
      <color attach="background" args={[HAZE]} />
      <fog attach="fog" args={[HAZE, 500, 2500]} />
      <hemisphereLight args={['#bcd6ff', '#7a6c55', 1.1]} />
      <directionalLight
        position={[-200, 150, 90]}
        intensity={3}
        castShadow
        shadow-normalBias={0.5}
        shadow-mapSize={[1024, 1024]}
      >
        <orthographicCamera attach="shadow-camera" args={[-160, 160, 130, -130, 50, 500]} />
      </directionalLight>
      <OrbitControls
        makeDefault
        mouseButtons={BUTTONS}
        maxPolarAngle={1.5}
        maxDistance={900}
        enableDamping={false}
      />
      <SplatTerrain ref={ref} {...ground}>
        <Scatter spacing={treeSpacing} where={suitsTrees} turn sizes={[0.7, 1.3]}>
          <mesh name="tree" position-y={3} castShadow>
            <coneGeometry args={[1.6, 6.4, 6]} />
            <meshStandardMaterial color="#2c5530" flatShading />
          </mesh>
        </Scatter>
      </SplatTerrain>
      {stops.map((stop, i) => (
        <mesh key={i} position={stop}>
          <sphereGeometry args={[1.8, 12, 8]} />
          <meshBasicMaterial color="#ffb02e" />
        </mesh>
      ))}
      <mesh name="water" rotation-x={-Math.PI / 2}>
        <planeGeometry args={[6000, 6000, 8, 8]} />
        <meshLambertMaterial color="#2a86ad" transparent opacity={0.72} />
      </mesh>
      <mesh name="sea bed" rotation-x={-Math.PI / 2} position-y={-5.5}>
        <ringGeometry args={[124, 3000, 48, 4]} />
        <meshLambertMaterial color="#dcc89a" />
      </mesh>
    </>
  )
}
