import { Canvas, type CanvasProps } from '@react-three/fiber'
import type { ReactElement } from 'react'
import { Picking, type PickingProps } from './Picking.tsx'

export interface PickableSceneProps extends CanvasProps, PickingProps {}

/** An R3F `<Canvas>` with picking. Takes the props of both `<Canvas>` and `<Picking>`. */
export function PickableScene({
  engine,
  radius,
  groupBy,
  meshEvents,
  blockEvents,
  children,
  ...canvas
}: PickableSceneProps): ReactElement {
  return (
    <Canvas {...canvas}>
      <Picking {...{ engine, radius, groupBy, meshEvents, blockEvents }}>{children}</Picking>
    </Canvas>
  )
}
