import { MapControls } from '@react-three/drei'
import { invalidate } from '@react-three/fiber'
import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, Pickable, PickableScene, PickProvider } from 'pickable-scene'
import { useDeepPick, useSelection, type Terrain } from 'pickable-scene'
import { useEffect, useRef, useState, type ReactElement } from 'react'
import type { Object3D, Vector3 } from 'three'
import { Panel } from './stage/Panel.tsx'
import { Army, type Orders, type Soldier } from './strategy/Army.tsx'
import { Builder } from './strategy/Builder.tsx'
import { FoggedGround } from './strategy/FoggedGround.tsx'
import { FogOfWar } from './strategy/FogOfWar.ts'
import { Tower } from './strategy/Tower.tsx'
import { createValley, GROUND } from './strategy/valley.ts'

interface Args {
  soldiers: number
  maxSlope: number
}

const SKY = '#b9d3e8'
const isSoldier = (object: Object3D): boolean => object.name === 'army'

function Game({ soldiers, maxSlope }: Args): ReactElement {
  const [heightmap] = useState(createValley)
  const [fog] = useState(() => new FogOfWar())
  const [terrain, setTerrain] = useState<Terrain | null>(null)
  const [towers, setTowers] = useState<Vector3[]>([])
  const [tool, setTool] = useState<string | null>(null)
  const building = tool === 'Build towers'
  const orders = useRef<Orders>(null)

  useEffect(() => () => fog.map.dispose(), [fog])
  useEffect(() => {
    const putAway = ({ key }: KeyboardEvent): void => {
      if (key === 'Escape') setTool(null)
    }
    addEventListener('keydown', putAway)
    return () => removeEventListener('keydown', putAway)
  }, [])

  const { units: selection } = useSelection<Soldier>({
    enabled: !building,
    radius: 8,
    shape: 'lasso',
    through: true,
    filter: isSoldier,
    when: (event) => event.shiftKey || tool === 'Lasso',
  })
  useDeepPick(1, {
    on: 'contextmenu',
    filter: (object) => object === terrain,
    onPick([ground]) {
      if (ground) orders.current?.march(selection, ground.point)
      invalidate()
    },
  })

  return (
    <>
      <PickableScene frameloop="demand" camera={{ position: [-15, 185, 285], fov: 40, near: 5, far: 2000 }}>
        <color attach="background" args={[SKY]} />
        <fog attach="fog" args={[SKY, 600, 1600]} />
        <hemisphereLight args={['#dfeaff', '#4f4a38', 1.2]} />
        <directionalLight position={[-200, 160, 90]} intensity={2.2} color="#fff3dd" />
        <MapControls
          makeDefault
          target={[-15, 0, 25]}
          maxPolarAngle={1.3}
          minDistance={60}
          maxDistance={700}
        />
        <FoggedGround ref={setTerrain} heightmap={heightmap} sight={fog.map} {...GROUND} />
        <Pickable disabled>
          <mesh rotation-x={-Math.PI / 2} position-z={-40}>
            <circleGeometry args={[70]} />
            <meshLambertMaterial color="#3d8fc9" transparent opacity={0.85} />
          </mesh>
        </Pickable>
        {terrain && <Army ref={orders} count={soldiers} terrain={terrain} fog={fog} />}
        <Highlight of={selection} color="white" />
        {towers.map((place, i) => (
          <Tower key={i} name="tower" position={place} />
        ))}
        {terrain && building && (
          <Builder
            ground={terrain}
            maxSlope={maxSlope}
            towers={towers}
            onBuild={(place) => setTowers((old) => [...old, place])}
          />
        )}
      </PickableScene>
      <Panel title="Strategy map">
        <p>
          Shift-drag a lasso round soldiers, or click one. Right-click or long-press the ground to send them
          there. Escape puts a tool away.
        </p>
        {['Lasso', 'Build towers'].map((name) => (
          <button
            key={name}
            aria-pressed={tool === name}
            onClick={() => setTool(tool === name ? null : name)}
          >
            {name}
          </button>
        ))}
        <h2>Selected</h2>
        {['Blue', 'Red'].map((side) => (
          <label key={side}>
            {side}
            <small>{selection.filter(({ data }) => data.side === side).length}</small>
          </label>
        ))}
      </Panel>
    </>
  )
}

/** A game's whole selection layer: thousands of units on a terrain, a lasso, orders, fog of war and a building. */
const meta: Meta<Args> = {
  title: 'Applications/Strategy map',
  args: { soldiers: 3000, maxSlope: 20 },
  argTypes: {
    soldiers: { control: { type: 'range', min: 200, max: 4000, step: 200 } },
    maxSlope: {
      description: 'The steepest ground that takes a tower, in degrees.',
      control: { type: 'range', min: 0, max: 60 },
    },
  },
  render: (args) => (
    <PickProvider>
      <Game key={args.soldiers} {...args} />
    </PickProvider>
  ),
}
export default meta

export const StrategyMap: StoryObj<Args> = { name: 'Strategy map' }
