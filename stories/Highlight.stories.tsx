import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, useDeepPick, useHoverPick, useRegionPick, type Unit } from 'pickable-scene'
import type { HighlightProps, RegionPickOptions } from 'pickable-scene'
import { useState, type ReactElement } from 'react'
import { BoxCloud } from './scenes/BoxCloud.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

type Args = Pick<RegionPickOptions, 'shape' | 'through'> & Partial<HighlightProps>

function Selection({ color, shape, through }: Args): ReactElement {
  const [units, setUnits] = useState<Unit[]>([])
  useDeepPick(1, { onPick: setUnits })
  useRegionPick({ shape, through, onPick: setUnits })
  return (
    <>
      <Highlight of={units} color={color} />
      <Highlight of={useHoverPick()} color="white" />
    </>
  )
}

/** Marks a unit or a list of them, as drawn and clipped. A covered one shows through. */
const meta: Meta<Args> = {
  title: 'Picking/Highlight',
  component: Highlight as Meta<Args>['component'],
  args: { color: '#ffb02e', shape: 'lasso', through: false },
  argTypes: {
    of: { control: false },
    color: { control: 'color' },
    shape: {
      description: '`useRegionPick`: what a drag draws.',
      control: 'inline-radio',
      options: ['box', 'lasso'],
    },
    through: { description: '`useRegionPick`: also selects what is covered.' },
  },
  render: (args) => (
    <>
      <PickableScene frameloop="demand" camera={{ position: [15, 10, 20], fov: 40 }}>
        <Stage />
        <BoxCloud count={1000} />
        <Selection {...args} />
      </PickableScene>
      <Panel title="Hover and select">
        <p>Point at a box, and click or tap to select it. Hold Shift and drag to select many.</p>
      </Panel>
    </>
  ),
}
export default meta

export const HoverAndRegion: StoryObj<Args> = {}
