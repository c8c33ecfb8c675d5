import { PerspectiveCamera, View } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import type { Meta, StoryObj } from '@storybook/react-vite'
import { Picking, PickProvider, useDeepPick, type PickEvent, type PickingProps } from 'pickable-scene'
import { useRef, useState, type ReactElement } from 'react'
import { Gearbox } from './scenes/Gearbox.tsx'
import { ShaderDrawn } from './scenes/ShaderDrawn.tsx'
import { HitList } from './stage/HitList.tsx'
import { HitMarkers } from './stage/HitMarkers.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

function Handlers(props: PickingProps): ReactElement {
  const [log, setLog] = useState<string[]>([])
  const note = (verb: string) => (event: PickEvent) => {
    event.stopPropagation()
    setLog((old) => [`${verb}: ${event.object.name}`, ...old.slice(0, 5)])
  }
  return (
    <>
      <Canvas camera={{ position: [0, 1.2, 10], fov: 40 }}>
        <Picking {...props} />
        <Stage target={[0, 0.8, 0]} />
        <group onPointerOver={note('over')} onPointerOut={note('out')} onClick={note('click')}>
          <ShaderDrawn lift={1.2} animate />
        </group>
        <mesh position={[0, -0.9, 0.8]} rotation-z={Math.PI / 2}>
          <capsuleGeometry args={[0.16, 6]} />
          <meshStandardMaterial color="#cfd6e2" />
        </mesh>
      </Canvas>
      <Panel title="R3F's own handlers">
        <p>They fire on what is drawn. The rail has none, so it blocks events only with blockEvents.</p>
        {log.map((entry, i) => (
          <div key={i} style={{ opacity: 1 - i / 7 }}>
            {entry}
          </div>
        ))}
      </Panel>
    </>
  )
}

function Marked(): ReactElement {
  return <HitMarkers hits={useDeepPick().hits} />
}

function Sidebar(): ReactElement {
  return (
    <Panel title="Two Views">
      <p>Each has its own scene, camera and hits. This list follows the one that you click.</p>
      <HitList hits={useDeepPick().hits} />
    </Panel>
  )
}

function TwoViews(props: PickingProps): ReactElement {
  const page = useRef<HTMLDivElement>(null!)
  return (
    <PickProvider>
      <div ref={page} className="stage-views">
        {[3, -7].map((x) => (
          <View key={x} style={{ flex: 1 }}>
            <Picking {...props}>
              <PerspectiveCamera makeDefault position={[x, 4, 11.5]} fov={45} />
              <Stage />
              <Gearbox />
              <Marked />
            </Picking>
          </View>
        ))}
        <Canvas eventSource={page} style={{ position: 'absolute', inset: 0 }}>
          <View.Port />
        </Canvas>
      </div>
      <Sidebar />
    </PickProvider>
  )
}

/** Picking for someone who owns the `<Canvas>`, or for one drei `<View>` or portal. The hooks below it use it. */
const meta: Meta<PickingProps> = {
  title: 'Picking/Picking',
  component: Picking,
  args: { engine: 'gpu', radius: 0 },
  argTypes: {
    engine: { control: 'inline-radio', options: ['gpu', 'cpu'] },
    radius: { control: { type: 'range', min: 0, max: 32 } },
    meshEvents: { control: 'inline-radio', options: ['raycast', 'gpu'] },
  },
}
export default meta

/** With `meshEvents="gpu"`, existing `onClick` and `onPointerOver` handlers follow shaders and holes. */
export const MeshEvents: StoryObj<PickingProps> = {
  args: { meshEvents: 'gpu', blockEvents: false },
  render: (args) => <Handlers {...args} />,
}

/** One `<Picking>` in each `<View>`, and a `<PickProvider>` over both. */
export const Views: StoryObj<PickingProps> = { render: (args) => <TwoViews {...args} /> }
