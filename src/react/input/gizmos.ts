// A press on a view cube, a HUD's button or a transform gizmo is not meant for the scene behind it.
import type { RootStore } from '@react-three/fiber'
import type { Intersection, Object3D } from 'three'
import { pickOption } from '../../units/pickOptions.ts'
import { instanceOf, materialsOf } from '../meshEvents/paths.ts'
import { aim } from '../scope/layer.ts'

/** Whether R3F would give the event to an object in a layer above this one, such as drei's `<Hud>`. */
export function isBehindHud(layer: RootStore, event: MouseEvent): boolean {
  const { events, internal } = layer.getState()
  const above = new Map<RootStore, Object3D[]>()
  for (const object of internal.interaction) {
    const root = instanceOf(object)?.root
    if (!root || root === layer) continue
    const { enabled, priority } = root.getState().events
    if (!enabled || priority <= events.priority) continue
    if (!above.has(root)) above.set(root, [])
    above.get(root)!.push(object)
  }
  const isEnabled = (hit: Intersection): boolean => !pickOption(hit.object, 'disabled')
  return [...above].some(
    ([root, objects]) =>
      aim(root, event) && root.getState().raycaster.intersectObjects(objects).some(isEnabled),
  )
}

/** drei's `<TransformControls>` is an object in the scene, and three's own puts a root there. */
function holdsTransformDrag(node: Object3D): boolean {
  const found = node as { isTransformControls?: true; isTransformControlsRoot?: true }
  if (found.isTransformControls) return (node as { dragging?: boolean }).dragging === true
  if (found.isTransformControlsRoot) return (node as { controls?: { dragging: boolean } }).controls!.dragging
  return node.visible && node.children.some(holdsTransformDrag)
}

/** A gizmo's handles, as in drei's `<PivotControls>`, are pulled in front of the scene or lie beside such. */
function isHandle(object: Object3D): boolean {
  const isPulledForward = (node: Object3D): boolean =>
    materialsOf(node).some((m) => !m.depthTest || (m.polygonOffset && m.polygonOffsetFactor < 0))
  return object.visible ? isPulledForward(object) : Boolean(object.parent?.children.some(isPulledForward))
}

/** Whether a transform gizmo has taken the press of this pointer. */
export function isGizmoHeld(layer: RootStore, pointerId: number): boolean {
  const { scene, internal } = layer.getState()
  const captures = [...(internal.capturedMap.get(pointerId)?.values() ?? [])]
  return captures.some(({ intersection }) => isHandle(intersection.object)) || holdsTransformDrag(scene)
}
