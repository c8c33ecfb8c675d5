import { useState, type ComponentProps, type ReactElement } from 'react'
import { ClippingGroup } from 'three/webgpu'
import { Building as Elements } from './Building.tsx'

/** WebGPURenderer takes clipping planes from a group, and not from materials. */
export function Building(props: ComponentProps<typeof Elements>): ReactElement {
  const [group] = useState(() => new ClippingGroup())
  return (
    <primitive object={group} clippingPlanes={[props.section]}>
      <Elements {...props} />
    </primitive>
  )
}
