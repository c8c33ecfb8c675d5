import type { Meta, StoryObj } from '@storybook/react-vite'
import { Pickable, PickableScene, PickProvider, type PickableProps } from 'pickable-scene'
import type { ReactElement } from 'react'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'
import { useHoverOrTap } from './stage/useHoverOrTap.ts'

type Args = Pick<PickableProps<string>, 'data' | 'disabled' | 'hitArea' | 'boundsPadding'>

function Pin(args: Args): ReactElement {
  const hits = useHoverOrTap<string>(5)
  return (
    <>
      <PickableScene camera={{ position: [0, 3.5, 7], fov: 40 }}>
        <Stage target={[0, 0.7, 0]} />
        <Pickable {...args}>
          <mesh name="head" position-y={1.5}>
            <sphereGeometry args={[0.25]} />
            <meshStandardMaterial color={hits[0]?.data === args.data ? '#ffb02e' : '#f0715c'} />
          </mesh>
          <mesh name="needle" position-y={0.7}>
            <cylinderGeometry args={[0.03, 0.01, 1.4]} />
            <meshStandardMaterial color="#cfd6e2" />
          </mesh>
          <mesh name="invisible sleeve" position-y={1} visible={false}>
            <cylinderGeometry args={[0.7, 0.7, 2]} />
          </mesh>
        </Pickable>
        <Pickable data="Board">
          <mesh name="disc">
            <cylinderGeometry args={[2.4, 2.4, 0.12, 64]} />
            <meshStandardMaterial color="#5a7fb5" />
          </mesh>
        </Pickable>
      </PickableScene>
      <Panel title="Options for a group">
        <p>Point or tap at the pin, or near it. The controls set its group's props.</p>
        <HitList hits={hits} label={(hit) => `${hit.data}: ${hit.object.name}`} />
      </Panel>
    </>
  )
}

/** A group that sets how everything inside it is picked. For each prop, the nearest `<Pickable>` wins. */
const meta: Meta<Args> = {
  title: 'Picking/Pickable',
  component: Pickable,
  args: { data: 'Pin', disabled: false, hitArea: true },
  argTypes: {
    data: { description: 'What hits carry as `data`: a value, or a function of the unit.', control: 'text' },
    disabled: { description: 'Never hit, and hides nothing from a pick.' },
    hitArea: { description: 'Hit even when invisible.' },
    boundsPadding: {
      description: 'A promise that custom shaders move no vertex further than this, so that picks can cull.',
      control: { type: 'number', min: 0 },
    },
  },
  render: (args) => (
    <PickProvider>
      <Pin {...args} />
    </PickProvider>
  ),
}
export default meta

export const DataAndHitArea: StoryObj<Args> = {}
