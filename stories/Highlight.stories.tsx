import type { Meta, StoryObj } from '@storybook/react-vite'
import {
  Highlight,
  PickableScene,
  useDeepPick,
  useHoverPick,
  useSelection,
  type HighlightProps,
} from 'pickable-scene'
import { useState, type ReactElement } from 'react'
import { BoxCloud } from './scenes/BoxCloud.tsx'
import { Gearbox } from './scenes/Gearbox.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

type Args = Omit<HighlightProps, 'of'>

function Selected({ lasso, ...look }: Args & { lasso: boolean }): ReactElement {
  const { units } = useSelection({ shape: 'lasso', when: (event) => lasso || event.shiftKey })
  return (
    <>
      <Highlight of={units} {...look} />
      <Highlight of={useHoverPick()} color="white" opacity={0} outlineWidth={2} />
    </>
  )
}

function Cloud(look: Args): ReactElement {
  const [lasso, setLasso] = useState(false)
  return (
    <>
      <PickableScene frameloop="demand" camera={{ position: [15, 10, 20], fov: 40 }}>
        <Stage />
        <BoxCloud count={1000} />
        <Selected lasso={lasso} {...look} />
      </PickableScene>
      <Panel title="Hover and select">
        <p>Click or tap a box to select it. To select many, drag with Shift held, or with the lasso on.</p>
        <button aria-pressed={lasso} onClick={() => setLasso(!lasso)}>
          Lasso
        </button>
      </Panel>
    </>
  )
}

function ClickedPart(look: Args): ReactElement {
  const { hits } = useDeepPick(1, { filter: (object) => object.name !== 'Housing' })
  return <Highlight of={hits} {...look} />
}

/** Tints and outlines a unit or a list of them, as drawn and clipped. A covered one shows through. */
const meta: Meta<Args> = {
  title: 'Picking/Highlight',
  component: Highlight as Meta<Args>['component'],
  args: { color: '#ffb02e', opacity: 0.6, outlineWidth: 2, through: true },
  argTypes: {
    color: { control: 'color' },
    opacity: { control: { type: 'range', min: 0, max: 1, step: 0.05 } },
    outlineWidth: { control: { type: 'range', min: 0, max: 8 } },
    part: { control: 'inline-radio', options: ['unit', 'face'] },
  },
}
export default meta

export const HoverAndRegion: StoryObj<Args> = { render: (args) => <Cloud {...args} /> }

/** With `part="face"`, only the flat patch that was hit is marked. */
export const OneFace: StoryObj<Args> = {
  args: { part: 'face' },
  render: (args) => (
    <>
      <PickableScene frameloop="demand" camera={{ position: [3.7, 2.7, 9.2], fov: 40 }}>
        <Stage />
        <Gearbox />
        <ClickedPart {...args} />
      </PickableScene>
      <Panel title="One face">
        <p>Click the side of a gear, or a tooth.</p>
      </Panel>
    </>
  ),
}
