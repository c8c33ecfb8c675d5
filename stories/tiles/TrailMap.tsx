import { MapControls } from '@react-three/drei'
import { PickableScene, PickProvider, TiledTerrain } from 'pickable-scene'
import { useMemo, type ReactElement } from 'react'
import { Panel } from '../stage/Panel.tsx'
import { useHoverOrTap } from '../stage/useHoverOrTap.ts'
import { fetchTile, TRAILHEAD } from './tileServer.ts'
import { createTrails } from './trails.ts'

export interface TrailMapProps {
  /** Metres between contours. */
  contourInterval: number
}

const HAZE = '#c9d9e8'

function Readout(): ReactElement {
  const ground = useHoverOrTap(1).at(0)?.terrain
  const trails = ground?.overlayFeatures?.map(({ properties }) => String(properties?.name)) ?? []
  return (
    <Panel title="Trail map">
      {ground?.lonLat ? (
        <>
          <p>
            Latitude {ground.lonLat[1].toFixed(5)}°, longitude {ground.lonLat[0].toFixed(5)}°
          </p>
          <p>Altitude {ground.altitude.toFixed(0)} m</p>
          <h2>{trails.join(', ') || 'Off the trails'}</h2>
        </>
      ) : (
        <p>Point at the ground, or tap it. Drag to move.</p>
      )}
    </Panel>
  )
}

export function TrailMap({ contourInterval }: TrailMapProps): ReactElement {
  const trails = useMemo(() => createTrails(), [])
  return (
    <PickProvider>
      <PickableScene
        frameloop="demand"
        camera={{ position: [0, 6500, 6500], fov: 40, near: 20, far: 60_000 }}
      >
        <color attach="background" args={[HAZE]} />
        <fog attach="fog" args={[HAZE, 15_000, 60_000]} />
        <hemisphereLight args={['#d6e4ff', '#6e6455', 1.2]} />
        <directionalLight position={[-6, 6, -3]} intensity={2.4} />
        <MapControls
          makeDefault
          target={[0, 1200, 0]}
          minDistance={1200}
          maxDistance={30_000}
          maxPolarAngle={1.1}
        />
        <TiledTerrain
          tiles="/dem/{z}/{x}/{y}.png"
          fetch={fetchTile}
          encoding="terrarium"
          origin={TRAILHEAD}
          maxZoom={14}
          overlays={[{ geojson: trails, color: '#d6336c', width: 5 }]}
          contours={{ interval: contourInterval }}
        />
      </PickableScene>
      <Readout />
    </PickProvider>
  )
}
