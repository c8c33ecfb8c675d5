import type { RootStore } from '@react-three/fiber'
import type { Object3D } from 'three'
import type { PickRequest } from '../../picking/Picker.ts'
import { MAX_DEPTH } from '../../picking/request/readRequest.ts'
import type { PickDefaults } from '../../picking/request/toolRequest.ts'
import { itemObjectsOf } from '../../scene/kinds/libraries.ts'
import { aim, aimedPoint, rootOf, viewportOf } from '../scope/layer.ts'
import type { PointerTarget } from '../scope/PointerTarget.ts'
import { closest, instanceOf, isUnseen, overridesRaycast, type HandlerName } from './paths.ts'

/** The layer of one `<Picking>`, as mesh events see it. */
export interface EventLayer {
  layer: RootStore
  target: PointerTarget
  settings: { current: PickDefaults & { meshEvents: 'raycast' | 'gpu'; blockEvents: boolean } }
}

const HOVER: HandlerName[] = [
  'onPointerMove',
  'onPointerOver',
  'onPointerEnter',
  'onPointerOut',
  'onPointerLeave',
]
const NEED_NO_HITS: HandlerName[] = ['onPointerLeave', 'onPointerCancel', 'onLostPointerCapture']

/** As in R3F, a move concerns only the objects with hover handlers, and any other event all with a handler. */
export function listens(node: Object3D, layer: RootStore, name: HandlerName): boolean {
  const instance = instanceOf(node)
  if (instance?.root !== layer || !instance.eventCount) return false
  return name !== 'onPointerMove' || HOVER.some((hover) => instance.handlers[hover])
}

/** Whether the hits of an event would be used. R3F needs those of presses and clicks for `onPointerMissed`. */
export function isWanted({ layer }: EventLayer, name: HandlerName): boolean {
  const { events, internal } = layer.getState()
  if (!events.enabled || NEED_NO_HITS.includes(name)) return false
  const onlyIfHandled = name === 'onWheel' || name === 'onPointerUp'
  return internal.interaction.some((node) =>
    onlyIfHandled ? instanceOf(node)?.handlers[name] : listens(node, layer, name),
  )
}

export const hasHandler = (object: Object3D): unknown =>
  closest(object, (node) => instanceOf(node)?.eventCount)

/** Whether a pick answers for the object, and not R3F's ray. */
export function isOnGpuPath(object: Object3D, layer: RootStore, name: HandlerName): boolean {
  const { camera, raycaster } = layer.getState()
  return (
    Boolean(closest(object, (node) => listens(node, layer, name))) &&
    object.layers.test(raycaster.layers) &&
    !overridesRaycast(object) &&
    !isUnseen(object, camera)
  )
}

/** Browsers round an event's offset, by at most this many CSS pixels. */
const OFFSET_ROUNDING = 1

/**
 * R3F takes an event's offset for its place in the picture, which is wrong under CSS `zoom` and `object-fit`.
 * This mends the pointer and the ray of a layer that was just aimed so. An app's own `compute` is left alone.
 */
export function mendAim({ layer, target }: EventLayer, event: MouseEvent): void {
  const { pointer, raycaster, size } = layer.getState()
  const tookOffset =
    pointer.x === (event.offsetX / size.width) * 2 - 1 && pointer.y === -(event.offsetY / size.height) * 2 + 1
  const isCanvasEvent = event.target && target.takes(event.target as Element)
  if (!tookOffset || !isCanvasEvent || size !== rootOf(layer).getState().size) return
  const [aimed, truly] = [aimedPoint(layer, target.picker), target.picker.toCanvas(event)]
  if (Math.max(Math.abs(truly.x - aimed.x), Math.abs(truly.y - aimed.y)) <= OFFSET_ROUNDING) return
  const { x, y, width, height } = viewportOf(layer, target.picker)
  pointer.set(((truly.x - x) / width) * 2 - 1, 1 - ((truly.y - y) / height) * 2)
  raycaster.setFromCamera(pointer, raycaster.camera!)
}

/** Aims a layer at an event. False when the event is not the layer's. */
export function aimOnCanvas(layer: EventLayer, event: MouseEvent): boolean {
  if (!aim(layer.layer, event)) return false
  mendAim(layer, event)
  return true
}

/** The pick for an event that the layer has been aimed at. */
export function requestFor({ layer, target, settings }: EventLayer, name: HandlerName): PickRequest {
  return {
    ...aimedPoint(layer, target.picker),
    // R3F has no limit on the hits of an event.
    depth: MAX_DEPTH,
    filter: (object) =>
      Boolean(itemObjectsOf(object)) ||
      isOnGpuPath(object, layer, name) ||
      (settings.current.blockEvents && !hasHandler(object)),
  }
}
