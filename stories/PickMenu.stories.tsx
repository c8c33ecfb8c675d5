import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickMenu, type PickHit, type PickMenuProps } from 'pickable-scene'
import { useState, type ReactElement } from 'react'
import { Gearbox } from './scenes/Gearbox.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

function Selector(props: PickMenuProps): ReactElement {
  const [selected, setSelected] = useState<PickHit | null>(null)
  return (
    <>
      <PickableScene frameloop="demand" camera={{ position: [3.7, 2.7, 9.2], fov: 40 }}>
        <Stage />
        <Gearbox />
        <PickMenu {...props} onSelect={setSelected} />
        <Highlight of={selected} color="white" />
      </PickableScene>
      <Panel title="Select other">
        <p>Right-click or long-press the gearbox, then choose with the pointer or the arrow keys.</p>
        <h2>Selected</h2>
        {selected?.object.name ?? 'Nothing'}
      </Panel>
    </>
  )
}

/** The "select other" list of CAD tools. Restyle it through the classes `pick-menu` and `pick-menu-item`. */
const meta: Meta<PickMenuProps> = {
  title: 'Picking/PickMenu',
  component: PickMenu,
  args: { depth: 10, radius: 0, color: '#ffb02e' },
  argTypes: {
    depth: { control: { type: 'range', min: 1, max: 10 } },
    radius: {
      description: 'Tolerance in CSS pixels, up to 32.',
      control: { type: 'range', min: 0, max: 32 },
    },
    color: { control: 'color' },
  },
  render: (args) => <Selector {...args} />,
}
export default meta

export const SelectOther: StoryObj<PickMenuProps> = {}
