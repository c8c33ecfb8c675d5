// A layer is R3F's word for a canvas's root or one portal in it. Each has its own store, scene and camera.
import type { DomEvent, RootStore } from '@react-three/fiber'
import type { Object3D } from 'three'
import type { BackendFactory } from '../../picking/PickBackend.ts'
import type { CanvasPoint, CanvasRect } from '../../picking/Picker.ts'
import { createPointPicker, type PointPicker } from '../../picking/pointPicker.ts'

export function rootOf(layer: RootStore): RootStore {
  const parent = layer.getState().previousRoot
  return parent ? rootOf(parent) : layer
}

/** The nearest portal, at or above `layer`, that maps the pointer in its own way. */
export function remappingLayer(layer: RootStore): RootStore | undefined {
  const { previousRoot, events } = layer.getState()
  if (!previousRoot) return undefined
  return events.compute === previousRoot.getState().events.compute ? remappingLayer(previousRoot) : layer
}

/** The element whose rectangle a drei View draws into. A View connects its layer to it. */
export function trackedElement(layer: RootStore): HTMLElement | undefined {
  const connected: HTMLElement | undefined = remappingLayer(layer)?.getState().events.connected
  const { events, gl } = rootOf(layer).getState()
  // Other portals keep the source that the root had when they were made, which wraps the canvas.
  return connected && connected !== events.connected && !connected.contains(gl.domElement)
    ? connected
    : undefined
}

/** Measured afresh, since a portal's `size` goes stale when the page scrolls. */
export function viewportOf(layer: RootStore, picker: PointPicker): CanvasRect {
  const tracked = trackedElement(layer)
  if (!tracked) {
    const { width, height } = rootOf(layer).getState().size
    return { x: 0, y: 0, width, height }
  }
  const { left, top, right, bottom } = tracked.getBoundingClientRect()
  // CSS may have turned or mirrored the canvas.
  const a = picker.toCanvas({ clientX: left, clientY: top })
  const b = picker.toCanvas({ clientX: right, clientY: bottom })
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(b.x - a.x),
    height: Math.abs(b.y - a.y),
  }
}

export function createLayerPicker(
  layer: RootStore,
  scene: Object3D,
  createBackend: BackendFactory,
): PointPicker {
  const { gl, previousRoot } = layer.getState()
  const picker: PointPicker = createPointPicker(createBackend, {
    renderer: gl,
    scene,
    camera: () => layer.getState().camera,
    viewport: previousRoot && (() => viewportOf(layer, picker)),
  })
  return picker
}

/** Sets the layer's pointer and raycaster as R3F does. False when the event is not the layer's. */
export function aim(layer: RootStore, event: DomEvent): boolean {
  const state = layer.getState()
  if (state.previousRoot) aim(state.previousRoot, event)
  // R3F's convention: a `compute` that declines the event sets no camera.
  Object.assign(state.raycaster, { camera: undefined })
  state.events.compute?.(event, state, state.previousRoot?.getState())
  return Boolean(state.raycaster.camera)
}

/** The way through R3F's -1 to 1 coordinates can leave a whole pixel just short of itself. */
const ROUNDING = 1e-6

/** Where the layer's pointer was last aimed. */
export function aimedPoint(layer: RootStore, picker: PointPicker): CanvasPoint {
  const { pointer } = layer.getState()
  const { x, y, width, height } = viewportOf(layer, picker)
  return {
    x: x + ((1 + pointer.x) / 2) * width + ROUNDING,
    y: y + ((1 - pointer.y) / 2) * height + ROUNDING,
  }
}

/** Some browsers forget these fields once an event's dispatch is over, and R3F reads them. */
export function pinFields(event: MouseEvent, names: ('offsetX' | 'offsetY' | 'target')[]): void {
  for (const name of names) {
    Object.defineProperty(event, name, { value: event[name], enumerable: true, configurable: true })
  }
}

/** R3F's last event, if its mouse or pen is still there. It may have come while the scene was first loading. */
export function restingPointer(layer: RootStore): PointerEvent | undefined {
  const event = layer.getState().internal.lastEvent.current
  if (!event || !('pointerType' in event) || event.pointerType === 'touch') return undefined
  return (event.target as Element | null)?.matches?.(':hover') ? event : undefined
}
