import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, useHoverPick, useSelection } from 'pickable-scene'
import type { HighlightProps, SelectionOptions } from 'pickable-scene'
import type { ReactElement } from 'react'
import { BoxCloud } from './scenes/BoxCloud.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

type Args = Pick<SelectionOptions, 'shape' | 'through'> & Partial<HighlightProps>

function Selection({ color, shape, through }: Args): ReactElement {
  const { units } = useSelection({ shape, through })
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
      description: '`useSelection`: what a drag draws.',
      control: 'inline-radio',
      options: ['box', 'lasso'],
    },
    through: { description: '`useSelection`: also selects what is covered.' },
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
