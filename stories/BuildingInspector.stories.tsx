import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, Pickable, PickableScene, PickMenu, PickProvider } from 'pickable-scene'
import { PickTooltip, useHoverPick, useSelection, type Unit } from 'pickable-scene'
import { useMemo, useState, type ReactElement } from 'react'
import { Plane, Vector3, type Object3D } from 'three'
import { Building } from './building/Building.tsx'
import { createElements, STOREY_HEIGHT, type BuildingElement } from './building/elements.ts'
import { Gizmo } from './building/Gizmo.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

interface Args {
  storeys: number
  through: boolean
}

type Selected = Unit<BuildingElement>

/** A window of six meshes is one thing to click, list and mark. */
const byElement = (mesh: Object3D): Object3D | null => mesh.parent

function Hovered(): ReactElement {
  return <Highlight of={useHoverPick()} color="#8fc6ff" opacity={0} outlineWidth={2} />
}

function Inspector({ storeys, through }: Args): ReactElement {
  const elements = useMemo(() => createElements(storeys), [storeys])
  const top = storeys * STOREY_HEIGHT
  const [cut, setCut] = useState(top - 1.4)
  const section = useMemo(() => new Plane(new Vector3(0, -1, 0), cut), [cut])
  const { units: selection, set: select } = useSelection<BuildingElement>({ through })
  const [row, setRow] = useState<Selected | null>(null)

  return (
    <>
      <PickableScene
        frameloop="demand"
        groupBy={byElement}
        camera={{ position: [15, top + 9, 18], fov: 38 }}
        gl={{ localClippingEnabled: true }}
      >
        <Stage target={[-1.5, top / 2 - 1, 1]} />
        <Pickable rigid>
          <Building elements={elements} section={section} />
        </Pickable>
        <Hovered />
        <Highlight of={row ?? selection} color="#ffb02e" opacity={0.35} outlineWidth={2} />
        <PickMenu<BuildingElement> label={(hit) => hit.data.name} onSelect={select} />
        <PickTooltip<BuildingElement>>{([hit]) => hit.data.name}</PickTooltip>
        <Pickable disabled>
          <gridHelper args={[40, 20, '#414b60', '#323a4b']} position-y={-0.26} />
          {selection.length === 1 && <Gizmo element={selection[0].owner} cut={cut} />}
        </Pickable>
      </PickableScene>
      <Panel title="Building inspector">
        <p>Click to select, Shift-click to add, Shift-drag for a box. Right-click reaches what is behind.</p>
        <label>
          Section
          <input
            type="range"
            {...{ min: 0.1, max: top + 0.1, step: 0.1, value: cut }}
            onChange={(event) => setCut(event.target.valueAsNumber)}
          />
          <small>{cut.toFixed(1)} m</small>
        </label>
        <h2>{selection.length} selected</h2>
        <HitList
          hits={selection}
          detail={({ data }) => data.trade}
          empty="One selected element gets a gizmo."
          onHover={setRow}
        />
      </Panel>
    </>
  )
}

/** A viewer's whole selection layer: sidebar, hover, section plane, "select other", box select and a gizmo. */
const meta: Meta<Args> = {
  title: 'Applications/Building inspector',
  args: { storeys: 3, through: false },
  argTypes: {
    storeys: { control: { type: 'range', min: 1, max: 6 } },
    through: { description: 'A box also selects what is covered.' },
  },
  render: (args) => (
    <PickProvider>
      <Inspector key={args.storeys} {...args} />
    </PickProvider>
  ),
}
export default meta

export const BuildingInspector: StoryObj<Args> = { name: 'Building inspector' }
