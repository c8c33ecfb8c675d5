import { Canvas, events as pointerEvents, type CanvasProps } from '@react-three/fiber'
import type { ReactElement } from 'react'
import type { WithBackend } from '../scope/context.ts'
import { PickingWith, type PickingProps } from './Picking.tsx'

export interface PickableSceneProps extends CanvasProps, PickingProps {}

/**
 * Names the event source before the first render, where R3F does so just after it. drei's `<Html>` moves
 * when the source changes, and a move at that moment leaves it empty for good.
 */
function connectedEarly({ events = pointerEvents, eventSource }: CanvasProps): CanvasProps['events'] {
  return (store) => {
    const source = eventSource && 'current' in eventSource ? eventSource.current : eventSource
    const wrapper = store.getState().gl.domElement?.parentElement?.parentElement
    const manager = events(store)
    return manager.connect ? { ...manager, connected: source ?? wrapper ?? undefined } : manager
  }
}

/** `<PickableScene>`, for the back end that an entry point has chosen. */
export function PickableSceneWith({
  createBackend,
  engine,
  radius,
  groupBy,
  meshEvents,
  blockEvents,
  keyboard,
  children,
  ...canvas
}: PickableSceneProps & WithBackend): ReactElement {
  return (
    <Canvas {...canvas} events={connectedEarly(canvas)}>
      <PickingWith {...{ createBackend, engine, radius, groupBy, meshEvents, blockEvents, keyboard }}>
        {children}
      </PickingWith>
    </Canvas>
  )
}
