import type { Meta, StoryObj } from '@storybook/react-vite'
import { Highlight, PickableScene, PickProvider, usePicker, type PickResult } from 'pickable-scene'
import { useState, type ReactElement } from 'react'
import { BoxCloud } from './scenes/BoxCloud.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'
import { useHoverOrTap } from './stage/useHoverOrTap.ts'

interface Args {
  count: number
  depth: number
}

function Cloud({ count, depth }: Args): ReactElement {
  const picker = usePicker()
  const [stats, setStats] = useState<PickResult['stats']>()
  // The hooks do not say what a pick cost, so the picker itself is asked again for that.
  const hits = useHoverOrTap(depth, (found, { clientX, clientY }) => {
    if (!picker || found.length === 0 || clientX === undefined || clientY === undefined)
      return setStats(undefined)
    picker.pick({ ...picker.toCanvas({ clientX, clientY }), depth }).then(
      (result) => setStats(result.stats),
      () => setStats(undefined),
    )
  })

  return (
    <>
      <PickableScene frameloop="demand" camera={{ position: [15, 10, 20], fov: 40 }}>
        <Stage />
        <BoxCloud count={count} />
        <Highlight of={hits} color="#ffb02e" />
      </PickableScene>
      <Panel title={`${count.toLocaleString('en')} instances`}>
        <p>
          Point at the cloud, or tap it. Each box is a unit of its own, and a pick draws only those near the
          ray.
        </p>
        {stats && (
          <small>
            candidates {stats.candidates} · passes {stats.passes} · reads {stats.readbacks}
          </small>
        )}
        <HitList hits={hits} />
      </Panel>
    </>
  )
}

/** One InstancedMesh. The results of `usePicker()` carry `stats`, which say what a pick cost. */
const meta: Meta<Args> = {
  title: 'Picking/Instances',
  args: { count: 10_000, depth: 10 },
  argTypes: {
    count: { control: 'inline-radio', options: [1000, 10_000, 100_000] },
    depth: { control: { type: 'range', min: 1, max: 64 } },
  },
  render: (args) => (
    <PickProvider>
      <Cloud key={args.count} {...args} />
    </PickProvider>
  ),
}
export default meta

export const TenThousandBoxes: StoryObj<Args> = {}
