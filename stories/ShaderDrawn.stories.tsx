import type { RootState } from '@react-three/fiber'
import type { Meta, StoryObj } from '@storybook/react-vite'
import { PickableScene, PickProvider } from 'pickable-scene'
import { useRef, useState, type ReactElement } from 'react'
import type { Intersection } from 'three'
import { ShaderDrawn } from './scenes/ShaderDrawn.tsx'
import type { FlagMaterialProps } from './scenes/shaderMaterials.tsx'
import { HitList } from './stage/HitList.tsx'
import { Panel } from './stage/Panel.tsx'
import { Stage } from './stage/Stage.tsx'
import { useHoverOrTap } from './stage/useHoverOrTap.ts'

function Comparison(props: FlagMaterialProps): ReactElement {
  const three = useRef<RootState>(null)
  const [byRay, setByRay] = useState<Intersection[]>([])
  const hits = useHoverOrTap(5, () => {
    const { raycaster, pointer, camera, scene } = three.current!.get()
    raycaster.setFromCamera(pointer, camera)
    setByRay(raycaster.intersectObject(scene))
  })

  return (
    <>
      <PickableScene
        camera={{ position: [0, 1.2, 10], fov: 40 }}
        onCreated={(state) => (three.current = state)}
      >
        <Stage target={[0, 0.8, 0]} />
        <ShaderDrawn {...props} />
      </PickableScene>
      <Panel title="useDeepPick">
        <p>Hits what is drawn. Point at the flag or tap it, and through the holes.</p>
        <HitList hits={hits} />
      </Panel>
      <Panel title="three's Raycaster" side="right">
        <p>Hits the plain rectangles that the shaders started from.</p>
        <HitList
          hits={byRay.map((hit, i) => ({ ...hit, owner: hit.object, key: `${i}`, data: undefined }))}
        />
      </Panel>
    </>
  )
}

/** Picks run each object's own shaders, so moved vertices, `discard` and `alphaTest` need no set-up. */
const meta: Meta<FlagMaterialProps> = {
  title: 'Picking/What is drawn',
  args: { lift: 1.2, animate: true },
  argTypes: { lift: { control: { type: 'range', min: 0, max: 2, step: 0.1 } } },
  render: (args) => (
    <PickProvider>
      <Comparison {...args} />
    </PickProvider>
  ),
}
export default meta

export const BesideTheRaycaster: StoryObj<FlagMaterialProps> = {}
