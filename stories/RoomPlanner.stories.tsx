import type { Meta, StoryObj } from '@storybook/react-vite'
import {
  Highlight,
  PickableScene,
  PickProvider,
  PickTooltip,
  useSelection,
  useSurfaceDrag,
} from 'pickable-scene'
import { useRef, useState, type ReactElement } from 'react'
import type { Object3D } from 'three'
import { FIRST_CRATES, placeOn, withCrateAt, type Crate } from './room/crates.ts'
import { Room } from './room/Room.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

interface Args {
  /** Metres between the places that a crate snaps to; 0 for none. */
  grid: number
}

/** Metres that a button moves the selected crates. */
const STEP = 0.25
const DIRECTIONS = { Left: [-1, 0], Right: [1, 0], Back: [0, -1], Front: [0, 1] }

const isCrate = (object: Object3D): boolean => object.name === 'crate'

function Planner({ grid }: Args): ReactElement {
  const [crates, setCrates] = useState(FIRST_CRATES)
  const beforeDrag = useRef(crates)
  const nextId = useRef(FIRST_CRATES.length + 1)
  const selection = useSelection<Crate>({ filter: isCrate })
  const selected = crates.filter(({ id }) => selection.units.some((unit) => unit.data.id === id))

  const drag = useSurfaceDrag<Crate>({
    filter: isCrate,
    onStart({ unit }) {
      beforeDrag.current = crates
      selection.set(unit)
    },
    onMove({ unit, surface }) {
      if (!surface?.worldNormal) return
      const [x, z] = placeOn(surface.point, surface.worldNormal, unit.data.size, grid)
      setCrates((now) => withCrateAt(now, unit.data.id, x, z))
    },
    onCancel: () => setCrates(beforeDrag.current),
  })

  function add(): void {
    const id = nextId.current++
    setCrates([...crates, { ...FIRST_CRATES[id % FIRST_CRATES.length], id, x: 2.5, z: 2 }])
  }

  function nudge([right, forward]: number[]): void {
    setCrates(
      selected.reduce(
        (all, { id, x, z }) => withCrateAt(all, id, x + right * STEP, z + forward * STEP),
        crates,
      ),
    )
  }

  return (
    <>
      <PickableScene
        frameloop="demand"
        camera={{ position: [6, 7.5, 11], fov: 40 }}
        style={{ cursor: drag.active ? 'grabbing' : undefined }}
      >
        <Stage target={[-0.6, 0.6, 0]} />
        <Room crates={crates} />
        <Highlight of={selection.units} />
      </PickableScene>
      <PickTooltip<Crate | undefined>>
        {([{ data }]) => data && `Crate ${data.id}, ${data.size} m`}
      </PickTooltip>
      <Panel title="Room planner">
        <p>Drag a crate over the floor, against a wall or onto another. Escape puts it back.</p>
        <p>By keyboard: Tab to the room, aim with the arrow keys, and select with Enter.</p>
        <button onClick={add}>Add a crate</button>{' '}
        <button
          disabled={selected.length === 0}
          onClick={() => setCrates(crates.filter((crate) => !selected.includes(crate)))}
        >
          Remove
        </button>
        <h2>Selected: {selected.map(({ id }) => id).join(', ') || 'none'}</h2>
        {Object.entries(DIRECTIONS).map(([name, direction]) => (
          <button key={name} disabled={selected.length === 0} onClick={() => nudge(direction)}>
            {name}
          </button>
        ))}
      </Panel>
    </>
  )
}

/** `useSurfaceDrag` gives the surface under the pointer with the dragged crate left out, so crates stack. */
const meta: Meta<Args> = {
  title: 'Applications/Room planner',
  args: { grid: 0.25 },
  argTypes: {
    grid: {
      description: 'Metres between the places that a crate snaps to.',
      control: { type: 'range', min: 0, max: 1, step: 0.05 },
    },
  },
  render: (args) => (
    <PickProvider>
      <Planner {...args} />
    </PickProvider>
  ),
}
export default meta

export const CratesThatStack: StoryObj<Args> = {}
