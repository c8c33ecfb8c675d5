import { useThree } from '@react-three/fiber'
import { useLayoutEffect } from 'react'
import type { EventDispatcher } from 'three'

/** Draws a frame when the terrain changes or its context comes back. */
export function useRedraw(terrain: EventDispatcher<{ change: object }>): void {
  const invalidate = useThree((state) => state.invalidate)
  const canvas = useThree((state) => state.gl.domElement)
  useLayoutEffect(() => {
    const redraw = (): void => invalidate()
    terrain.addEventListener('change', redraw)
    canvas.addEventListener('webglcontextrestored', redraw)
    redraw()
    return () => {
      terrain.removeEventListener('change', redraw)
      canvas.removeEventListener('webglcontextrestored', redraw)
    }
  }, [terrain, invalidate, canvas])
}
