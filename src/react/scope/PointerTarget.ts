import type { RootStore } from '@react-three/fiber'
import type { CanvasPoint, Picker } from '../../picking/Picker.ts'
import { trackSceneChanges } from '../../picking/sceneChanges.ts'
import { aim, aimedPoint, remappingLayer, rootOf, trackedElement, viewportOf } from './layer.ts'

export interface ClientPoint {
  clientX: number
  clientY: number
}

/** A picker, and the part of the page where the pointer speaks to it. */
export interface PointerTarget {
  picker: Picker
  document: Document | undefined
  /** Absent for a picker that was handed to `<PickProvider>`. */
  layer?: RootStore
  /** Until the first frame, world matrices are not set. */
  drawn: boolean
  /** Where several surfaces take an event, the highest gets it. */
  rank(): number
  /** Whether a point of the page lies in the surface's rectangle. */
  covers(point: ClientPoint): boolean
  /** Whether an event on this element is meant for the scene, and not for an overlay. */
  takes(target: Element): boolean
  /** Where to pick for an event; nothing when a portal declines it. */
  locate(event: MouseEvent): CanvasPoint | undefined
  /** Returns a function that tells whether the picture may have changed since its previous call. */
  trackChanges(): () => boolean
}

const surfaces = new WeakMap<Picker, PointerTarget>()

export function layerSurface(layer: RootStore, picker: Picker): PointerTarget {
  const { gl, scene, previousRoot } = layer.getState()
  const canvas = gl.domElement
  const surface: PointerTarget = {
    picker,
    layer,
    document: canvas.ownerDocument,
    drawn: false,
    rank: () => (trackedElement(layer) ? 3 : previousRoot ? 1 : 2),
    covers({ clientX, clientY }) {
      const { left, top, right, bottom } = (trackedElement(layer) ?? canvas).getBoundingClientRect()
      return clientX >= left && clientX < right && clientY >= top && clientY < bottom
    },
    takes(target) {
      const source: Element | undefined = rootOf(layer).getState().events.connected
      if (target === canvas || target === source || target === trackedElement(layer)) return true
      if (!source?.contains(target)) return false
      // Events fall through a canvas with `pointer-events: none` to its wrappers. A source that lies
      // over the canvas instead, as drei's ScrollControls does, is covered by panes of its own.
      return source.contains(canvas) ? target.contains(canvas) : target.parentNode === source
    },
    locate(event) {
      // Under pointer lock, and in a portal shown on a texture, only R3F's `compute` knows the place.
      const remapped =
        canvas.ownerDocument.pointerLockElement || (remappingLayer(layer) && !trackedElement(layer))
      if (!remapped) return picker.toCanvas(event)
      return aim(layer, event) ? aimedPoint(layer, picker) : undefined
    },
    trackChanges() {
      const changed = trackSceneChanges(gl, scene)
      return () => changed(layer.getState().camera, previousRoot && viewportOf(layer, picker))
    },
  }
  surfaces.set(picker, surface)
  return surface
}

/** The surface of a `<Picking>`'s picker. Any other picker does not tell its canvas, so every canvas is its. */
export function surfaceOf(picker: Picker): PointerTarget {
  return (
    surfaces.get(picker) ?? {
      picker,
      document: globalThis.document,
      drawn: true,
      rank: () => 0,
      covers: () => true,
      takes: (target) => target.localName === 'canvas',
      locate: (event) => picker.toCanvas(event),
      trackChanges: () => () => false,
    }
  )
}
