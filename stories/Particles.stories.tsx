import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickProvider, useDeepPick, useHoverPick } from 'pickable-scene/webgpu'
import type { ReactElement } from 'react'
import { Particles, type ParticlesProps } from './scenes/Particles.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'

function Galaxy(props: ParticlesProps): ReactElement {
  const hovered = useHoverPick({ radius: 6 })
  const { hits } = useDeepPick(10, { on: 'click', radius: 12 })

  return (
    <>
      <PickableScene camera={{ position: [0, 6, 9], fov: 45 }}>
        <Stage background="#10141d" />
        <Particles {...props} />
        <Highlight of={hits} color="#ffb020" opacity={1} outlineWidth={2} />
        <Highlight of={hovered} color="#ff3d81" opacity={1} />
      </PickableScene>
      <Panel title="Particles">
        <p>Click or tap to tag the ten nearest particles, and watch them go round.</p>
        <HitList hits={hits} empty="None tagged." />
      </Panel>
    </>
  )
}

/** A compute shader moves these particles, so only the GPU knows where they are. They are picked with no set-up. */
const meta: Meta<ParticlesProps> = {
  title: 'Picking/Compute particles',
  tags: ['webgpu-only'],
  args: { count: 5000, speed: 0.2 },
  argTypes: {
    count: { control: 'select', options: [1000, 5000, 50000, 500000] },
    speed: { control: { type: 'range', min: 0, max: 2, step: 0.1 } },
  },
  render: (args) => (
    <PickProvider>
      <Galaxy {...args} />
    </PickProvider>
  ),
}
export default meta

export const OnWebGPU: StoryObj<ParticlesProps> = { name: 'On WebGPU' }
