import type { Meta, StoryObj } from '@storybook/react-vite'
import { PickableScene, PickProvider, useDeepPick } from 'pickable-scene'
import type { DeepPickOptions, PickableSceneProps } from 'pickable-scene'
import type { ReactElement } from 'react'
import { Gearbox } from './scenes/Gearbox.tsx'
import { HitList } from './stage/HitList.tsx'
import { HitMarkers } from './stage/HitMarkers.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

type Args = Pick<PickableSceneProps, 'engine' | 'radius'> & Pick<DeepPickOptions, 'on'> & { depth?: number }

function Inspector({ depth, on, ...props }: Args): ReactElement {
  const { hits, error } = useDeepPick(depth, { on })
  return (
    <>
      <PickableScene camera={{ position: [3.7, 2.7, 9.2], fov: 40 }} {...props}>
        <Stage />
        <Gearbox />
        <HitMarkers hits={hits} />
      </PickableScene>
      <Panel title="A first deep pick">
        <p>
          Click the gearbox to list everything under the cursor, front to back. Then orbit to see the ray.
        </p>
        {error ? <p role="alert">{error.message}</p> : <HitList hits={hits} />}
      </Panel>
    </>
  )
}

/**
 * An R3F `<Canvas>` with picking: it takes the props of `<Canvas>` and of `<Picking>`. Below it, or beside it
 * under a `<PickProvider>`, `useDeepPick(depth)` gives everything under a click as React state.
 */
const meta: Meta<Args> = {
  title: 'Picking/PickableScene',
  component: PickableScene,
  args: { depth: 5, on: 'click', radius: 0, engine: 'gpu' },
  argTypes: {
    depth: {
      description: '`useDeepPick`: the most hits wanted.',
      control: { type: 'range', min: 1, max: 10 },
    },
    on: {
      description: '`useDeepPick`: what picks.',
      control: 'inline-radio',
      options: ['click', 'dblclick', 'contextmenu', 'hover'],
    },
    radius: { control: { type: 'range', min: 0, max: 32 } },
    engine: { control: 'inline-radio', options: ['gpu', 'cpu'] },
  },
  render: (args) => (
    <PickProvider>
      <Inspector {...args} />
    </PickProvider>
  ),
}
export default meta

export const FirstDeepPick: StoryObj<Args> = {}
