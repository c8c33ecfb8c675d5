import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickProvider, useDeepPick } from 'pickable-scene'
import type { PickHit, PickProviderProps } from 'pickable-scene'
import { useState, type ReactElement } from 'react'
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js'
import { DroppedModel, readModel } from './scenes/DroppedModel.tsx'
import { Gearbox } from './scenes/Gearbox.tsx'
import { DropZone } from './stage/DropZone.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

interface Args extends PickProviderProps {
  depth: number
  animate: boolean
}

function Details({ hit }: { hit: PickHit }): ReactElement {
  const rounded = (vector?: { toArray(): number[] } | null): string | undefined =>
    vector
      ?.toArray()
      .map((value) => value.toFixed(2))
      .join(', ')
  const fields = {
    Triangle: hit.faceIndex,
    Barycentrics: rounded(hit.barycoord),
    UV: rounded(hit.uv),
    Normal: rounded(hit.worldNormal),
  }
  return (
    <>
      <h2>At the hit</h2>
      {Object.entries(fields).map(([name, value]) => (
        <label key={name}>
          {name}
          <small>{value ?? 'none'}</small>
        </label>
      ))}
    </>
  )
}

function Inspector({ depth, animate }: Args): ReactElement {
  const { hits, clear } = useDeepPick(depth)
  const [row, setRow] = useState<PickHit | null>(null)
  const [gltf, setGltf] = useState<GLTF>()
  const [problem, setProblem] = useState<string>()
  const shown = row ?? hits[0] ?? null

  async function open(file: File): Promise<void> {
    try {
      setGltf(await readModel(file))
      setProblem(undefined)
      setRow(null)
      clear()
    } catch (error) {
      setProblem(`${file.name} could not be read as a .glb. ${String(error)}`)
    }
  }

  return (
    <DropZone accept=".glb" onFile={(file) => void open(file)}>
      <PickableScene camera={{ position: [4.4, 2.9, 7.8], fov: 40 }}>
        <Stage />
        {gltf ? <DroppedModel key={gltf.scene.id} gltf={gltf} animate={animate} /> : <Gearbox />}
        <Highlight of={shown} color="#ffb02e" />
      </PickableScene>
      <Panel title="Model inspector">
        <p>Drop a .glb here, then click the model. Point at a row to see its part.</p>
        {problem && <p role="alert">{problem}</p>}
        <HitList hits={hits} onHover={setRow} />
        {shown && <Details hit={shown} />}
      </Panel>
    </DropZone>
  )
}

/**
 * `<PickProvider>` goes above the canvas, so that the hooks also work beside it. Here one component holds the
 * hits, and gives them both to the scene and to a sidebar.
 */
const meta: Meta<Args> = {
  title: 'Picking/PickProvider',
  component: PickProvider as Meta<Args>['component'],
  args: { depth: 10, animate: true },
  argTypes: {
    picker: { control: false },
    depth: {
      description: '`useDeepPick`: the most hits wanted.',
      control: { type: 'range', min: 1, max: 32 },
    },
    animate: { description: "Plays the model's first clip." },
  },
  render: (args) => (
    <PickProvider>
      <Inspector {...args} />
    </PickProvider>
  ),
}
export default meta

export const ModelInspector: StoryObj<Args> = {}
