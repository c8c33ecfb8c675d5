import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickProvider, useDeepPick, type PickHit } from 'pickable-scene'
import { useState, type ReactElement } from 'react'
import type { Object3D } from 'three'
import { DroppedModel } from './model/DroppedModel.tsx'
import { useDroppedModel } from './model/useDroppedModel.ts'
import { Gearbox } from './scenes/Gearbox.tsx'
import { DropZone } from './stage/DropZone.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

interface Args {
  depth: number
  animate: boolean
}

/** GLTFLoader names a mesh that has no name `mesh_14_3`. A person knows it by an ancestor's. */
function nameOf(object: Object3D): string {
  const isNamed = object.name !== '' && !/^mesh_\d+/.test(object.name)
  if (isNamed) return object.userData.name ?? object.name
  return object.parent ? nameOf(object.parent) : 'Unnamed'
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
      <p style={{ overflowWrap: 'anywhere' }}>{nameOf(hit.object)}</p>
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
  const { model, problem, add } = useDroppedModel()
  const shown = row ?? hits[0] ?? null

  function open(_first: File, files: File[]): void {
    add(files)
    setRow(null)
    clear()
  }

  return (
    <DropZone accept=".glb,.gltf,.bin,image/*" multiple onFile={open}>
      <PickableScene camera={{ position: [4.4, 2.9, 7.8], fov: 40 }}>
        <Stage />
        {model ? <DroppedModel key={model.gltf.scene.id} gltf={model.gltf} animate={animate} /> : <Gearbox />}
        <Highlight of={shown} color="#ffb02e" />
      </PickableScene>
      <Panel title={model?.name ?? 'Model inspector'}>
        <p>
          Drop a .glb here, or a .gltf with its files. Click the model, and point at a row to see its part.
        </p>
        {problem && <p role="alert">{problem}</p>}
        <HitList
          hits={hits}
          label={(hit) => [nameOf(hit.object), hit.instanceId].join(' ')}
          onHover={setRow}
        />
        {shown && <Details hit={shown} />}
      </Panel>
    </DropZone>
  )
}

/** Opens a glTF model of your own, and lists every part under a click, with the triangle that was hit. */
const meta: Meta<Args> = {
  title: 'Applications/Model inspector',
  args: { depth: 10, animate: true },
  argTypes: {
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

export const ModelInspector: StoryObj<Args> = { name: 'Model inspector' }
