import { useEffect, useRef, useState, type RefObject } from 'react'
import { Matrix4, type Vector3 } from 'three'
import { aimAtGround } from '../../../terrain/edit/aimAtGround.ts'
import { joinEdits } from '../../../terrain/edit/Edit.ts'
import { Stroke, type TerrainBrush } from '../../../terrain/edit/Stroke.ts'
import type { Terrain } from '../../../terrain/Terrain.ts'
import { TerrainObject } from '../../../terrain/TerrainObject.ts'
import { useHoverListener } from '../../hover/useHoverListener.ts'
import { useDrag } from '../../input/useDrag.ts'
import { useScope } from '../../scope/context.ts'
import { aim } from '../../scope/layer.ts'
import type { PointerTarget } from '../../scope/PointerTarget.ts'
import { logFailure } from '../../state/failures.ts'
import { BrushRing } from './BrushRing.ts'
import { useStrokeHistory, type BrushHistory } from './useStrokeHistory.ts'

/** The local point of the ground under the pointer, whatever stands on it. */
function groundUnder(event: MouseEvent, target: PointerTarget | undefined, terrain: Terrain): Vector3 | null {
  if (!target?.layer || !aim(target.layer, event)) return null
  terrain.updateWorldMatrix(true, false)
  const toLocal = new Matrix4().copy(terrain.matrixWorld).invert()
  const ray = target.layer.getState().raycaster.ray.clone().applyMatrix4(toLocal)
  return aimAtGround(TerrainObject.stateOf(terrain).ground.grids.field, ray)
}

/**
 * Edits a terrain by dragging over it, while the default controls hold still. A ring shows the brush, and Escape
 * takes back the stroke under way. With no brush, drags are left to the controls and the history is kept.
 */
export function useTerrainBrush(
  ref: RefObject<Terrain | null>,
  brush: TerrainBrush | null | undefined,
): BrushHistory {
  const scope = useScope('useTerrainBrush')
  const enabled = Boolean(brush)
  const [ring] = useState(() => new BrushRing())
  useEffect(() => () => ring.dispose(), [ring])
  const isDrawing = useRef(false)
  const history = useStrokeHistory(ref, isDrawing)

  /** Where the ring was last shown. Showing it asks for a frame, after which the pointer is looked at again. */
  const shown = useRef('')
  function showRing(point: Vector3 | null): void {
    const terrain = ref.current
    const now = terrain && brush && point ? [...point, brush.radius].join() : ''
    if (now === shown.current) return
    shown.current = now
    if (terrain && brush && point) ring.show(terrain, point, brush.radius)
    else ring.hide()
    scope.current()?.layer?.getState().invalidate()
  }

  const hoverOptions = { radius: 0, brushRadius: brush?.radius }
  useHoverListener<null>(scope, {
    enabled,
    options: hoverOptions,
    shown: null,
    ask: () => Promise.resolve(null),
    isSame: () => false,
    onAnswer: (_, event) => showRing(ref.current && groundUnder(event, scope.current(), ref.current)),
    onLeave: () => showRing(null),
    onStop: () => showRing(null),
    onError: logFailure,
  })

  useDrag(scope, {
    enabled,
    claim(down, target) {
      const terrain = ref.current
      if (!terrain || !brush || !groundUnder(down, target, terrain)) return undefined
      const stroke = new Stroke(terrain, brush)
      function draw(event: PointerEvent): void {
        isDrawing.current = true
        stroke.moveTo(groundUnder(event, target, terrain!))
        showRing(groundUnder(event, target, terrain!))
      }
      return {
        atPress: true,
        onStart: draw,
        onMove: draw,
        onEnd() {
          isDrawing.current = false
          if (stroke.edits.length > 0) history.record(...stroke.edits)
        },
        onCancel() {
          isDrawing.current = false
          joinEdits(stroke.edits).undo()
        },
      }
    },
  })

  return history
}
