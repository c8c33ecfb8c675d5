import { useFrame } from '@react-three/fiber'
import { PickableScene, PickProvider, Scatter, TiledTerrain } from 'pickable-scene'
import type { BiomeRules, TextureDefinition } from 'pickable-scene'
import { useRef, useState, type ReactElement, type RefObject } from 'react'
import { MathUtils } from 'three'
import { Panel } from '../stage/Panel.tsx'
import { useHoverOrTap } from '../stage/useHoverOrTap.ts'
import { GroundReport } from '../terrain/GroundReport.tsx'
import { useTileWorker } from './useTileWorker.ts'

export interface FlightProps {
  seed: number
  /** Metres a second. */
  speed: number
}

const SKY = '#bcd3e8'
/** Metres: the height kept over the ground, and how far the haze lets one see. */
const [CLEARANCE, SIGHT] = [220, 7000]

const TEXTURES: Record<string, TextureDefinition> = {
  grass: { color: '#7f9658', grain: 0.35 },
  forest: { color: '#557246', grain: 0.5 },
  sand: { color: '#d6b783', grain: 0.2 },
  redRock: { color: '#a9673f', grain: 0.8 },
  moss: { color: '#858a68', grain: 0.5 },
  rock: { color: '#7d7974', grain: 0.8 },
  snow: { color: '#eef1f5', grain: 0.12 },
}

const BIOME_NAMES = ['meadows', 'desert', 'tundra']
const BIOMES: Record<number, BiomeRules> = {
  0: {
    altitude: [
      { upTo: 300, texture: 'grass' },
      { upTo: 520, texture: 'forest' },
      { upTo: 700, texture: 'moss' },
      { texture: 'snow' },
    ],
    gradient: [{ slope: [40, 90], texture: 'rock' }],
  },
  1: {
    altitude: [{ upTo: 560, texture: 'sand' }, { texture: 'redRock' }],
    gradient: [{ slope: [30, 90], texture: 'redRock' }],
  },
  2: {
    altitude: [{ upTo: 400, texture: 'moss' }, { texture: 'snow' }],
    gradient: [{ slope: [38, 90], texture: 'rock' }],
  },
}

interface PilotProps {
  terrain: RefObject<TiledTerrain | null>
  speed: number
}

/** Flies on, turns towards the pointer, and climbs over the ground ahead. */
function Pilot({ terrain, speed }: PilotProps): null {
  useFrame(({ camera, pointer }, delta) => {
    const seconds = Math.min(delta, 0.1)
    const { position, rotation } = camera
    rotation.set(-0.3, rotation.y - 0.5 * pointer.x ** 3 * seconds, 0, 'YXZ')
    const [east, south] = [-Math.sin(rotation.y), -Math.cos(rotation.y)]
    position.x += east * speed * seconds
    position.z += south * speed * seconds
    const ahead = [0, 200, 500].map((way) =>
      terrain.current?.heightAt(position.x + east * way, position.z + south * way),
    )
    const ground = Math.max(...ahead.map((altitude) => altitude ?? position.y - CLEARANCE))
    position.y = MathUtils.damp(position.y, ground + CLEARANCE, 1, seconds)
  })
  return null
}

function Instruments({ megabytes }: { megabytes: number }): ReactElement {
  const ground = useHoverOrTap(2).find((hit) => hit.terrain)?.terrain
  return (
    <Panel title="Endless flight">
      <p>Point left or right to turn. The tiles in memory hold {megabytes} MB.</p>
      {ground && <GroundReport ground={ground} biomeNames={BIOME_NAMES} />}
    </Panel>
  )
}

export function Flight({ seed, speed }: FlightProps): ReactElement {
  const terrain = useRef<TiledTerrain>(null)
  const tiles = useTileWorker(seed)
  const [megabytes, setMegabytes] = useState(0)
  return (
    <PickProvider>
      <PickableScene camera={{ position: [0, 950, 0], rotation: [-0.3, 0, 0], fov: 55, near: 5, far: SIGHT }}>
        <color attach="background" args={[SKY]} />
        <fog attach="fog" args={[SKY, SIGHT / 5, SIGHT]} />
        <hemisphereLight args={['#d6e4ff', '#6e6455', 1]} />
        <directionalLight position={[-8, 5, 2]} intensity={2.6} color="#fff3e0" />
        <Pilot terrain={terrain} speed={speed} />
        <TiledTerrain
          key={seed}
          ref={terrain}
          tiles={tiles}
          tileSize={512}
          memoryLimit={128e6}
          textures={TEXTURES}
          biomes={BIOMES}
          biomeBlend={12}
          noise={{ altitude: 40, slope: 5 }}
          onTileLoad={() => setMegabytes(Math.round((terrain.current?.memoryUsed ?? 0) / 1e6))}
        >
          <Scatter spacing={26} where={({ weights }) => weights.forest ?? 0} sizes={[0.7, 1.3]}>
            <mesh position-y={9}>
              <coneGeometry args={[6, 22, 5, 1, true]} />
              <meshLambertMaterial color="#33543a" />
            </mesh>
          </Scatter>
        </TiledTerrain>
      </PickableScene>
      <Instruments megabytes={megabytes} />
    </PickProvider>
  )
}
