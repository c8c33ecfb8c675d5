import { useThree, type ThreeElements } from '@react-three/fiber'
import { useImperativeHandle, useLayoutEffect, useRef, type ReactElement, type Ref } from 'react'
import type { Group } from 'three'
import { setPickOptions } from '../../scene/setPickOptions.ts'
import type { ObjectPickOptions } from '../../units/pickOptions.ts'

export type PickableProps<T = unknown> = ThreeElements['group'] & ObjectPickOptions<T>

/** A group that sets how everything inside it is picked. A prop left out is inherited from above. */
export function Pickable<T = unknown>({
  data,
  disabled,
  hitArea,
  boundsPadding,
  rigid,
  instanceIdAttribute,
  featureIdAttribute,
  ref,
  ...props
}: PickableProps<T>): ReactElement {
  const group = useRef<Group>(null!)
  const invalidate = useThree((state) => state.invalidate)
  useImperativeHandle(ref as Ref<Group>, () => group.current, [])
  useLayoutEffect(() => {
    setPickOptions(group.current, {
      data,
      disabled,
      hitArea,
      boundsPadding,
      rigid,
      instanceIdAttribute,
      featureIdAttribute,
    })
    // Hover looks for changes after each frame, and under frameloop="demand" none would come.
    invalidate()
  }, [data, disabled, hitArea, boundsPadding, rigid, instanceIdAttribute, featureIdAttribute, invalidate])

  return <group ref={group} {...props} />
}
