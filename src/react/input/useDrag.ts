import { useEffect } from 'react'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import type { Scope } from '../scope/Scope.ts'
import { guard } from '../state/failures.ts'
import { useLatest } from '../state/useLatest.ts'
import { startDrag, type Drag, type DragClaim } from './Drag.ts'

interface DragTool {
  /** False ignores the pointer, and cancels a drag under way. */
  enabled: boolean
  /** Asked at each press of the main button, a finger or a pen on the scene. Undefined declines the press. */
  claim(down: PointerEvent, target: PointerTarget): DragClaim
}

/**
 * Gives a tool its drags. From its claim on, the pointer is captured and the default controls hold still.
 * Escape, a second finger, a gizmo, a suspension and unmounting all cancel.
 */
export function useDrag(scope: Scope, tool: DragTool): void {
  const latest = useLatest(tool)
  const { enabled } = tool

  useEffect(() => {
    if (!enabled) return undefined
    let drag: Drag | undefined

    const stopListening = scope.onPress((step, press) => {
      if (step !== 'down') {
        drag?.step(step)
        return
      }
      drag = undefined
      const { down, target, dragged } = press
      if (down.button !== 0 || !target || dragged) return
      guard(() => {
        const claim = latest.current.claim(down, target)
        drag = claim && startDrag(press, target, claim)
      })
    })

    return () => {
      stopListening()
      drag?.cancel()
    }
  }, [scope, enabled, latest])
}
