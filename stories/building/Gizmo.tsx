import { TransformControls } from '@react-three/drei'
import { markMoved } from 'pickable-scene'
import { useReducer, type ReactElement } from 'react'
import { Box3, type Object3D } from 'three'

/** Arrows that move an element of the rigid building, for as long as some of it lies below the section at height `cut`. */
export function Gizmo({ element, cut }: { element: Object3D; cut: number }): ReactElement | null {
  const [, checkAgain] = useReducer((count: number) => count + 1, 0)
  if (new Box3().setFromObject(element).min.y >= cut) return null
  return (
    <TransformControls
      object={element}
      size={0.7}
      onObjectChange={() => markMoved(element)}
      onMouseUp={checkAgain}
    />
  )
}
