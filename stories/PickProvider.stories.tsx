import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickProvider, useDeepPick, type PickProviderProps } from 'pickable-scene'
import type { ReactElement } from 'react'
import { Gearbox } from './scenes/Gearbox.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

function Sidebar(): ReactElement {
  const { hits } = useDeepPick(5)
  return (
    <Panel title="A sidebar">
      <p>This list is outside the canvas, and calls useDeepPick itself. Click the gearbox.</p>
      <HitList hits={hits} />
    </Panel>
  )
}

function FrontHit(): ReactElement {
  return <Highlight of={useDeepPick(1).hits} color="#ffb02e" />
}

/** Goes above the canvas, so that the hooks work beside it as well as inside it. */
const meta: Meta<PickProviderProps> = {
  title: 'Picking/PickProvider',
  component: PickProvider,
  argTypes: { picker: { control: false } },
  render: () => (
    <PickProvider>
      <PickableScene frameloop="demand" camera={{ position: [3.7, 2.7, 9.2], fov: 40 }}>
        <Stage />
        <Gearbox />
        <FrontHit />
      </PickableScene>
      <Sidebar />
    </PickProvider>
  ),
}
export default meta

export const BesideTheCanvas: StoryObj<PickProviderProps> = {}
