import type { RootStore } from '@react-three/fiber'
import type { CanvasPoint, Picker } from '../../picking/Picker.ts'
import type { PointPicker } from '../../picking/pointPicker.ts'
import { coreOf } from '../../picking/PickerCore.ts'
import type { PickDefaults } from '../../picking/request/toolRequest.ts'
import { aim, aimedPoint, remappingLayer, rootOf, trackedElement } from './layer.ts'
import { withDefaults } from './withDefaults.ts'

export interface ClientPoint {
  clientX: number
  clientY: number
}

/** A picker, and the part of the page where the pointer speaks to it. */
export interface PointerTarget {
  picker: PointPicker
  /** The picker that answers for it, if that was handed to `<PickProvider>`. */
  given?: Picker
  document: Document | undefined
  /** These two are absent in a `foreignTarget`, which has no `<Picking>`. */
  layer?: RootStore
  canvas?: HTMLCanvasElement
  /** Until the first frame, world matrices are not set. */
  drawn: boolean
  /** Whether `pickSync` can answer, for a caller that has called `includeCpuEngine`. */
  canPickSync(): boolean
  /** Where several targets take an event, the highest gets it. */
  rank(): number
  /** Whether a point of the page lies in the target's rectangle. */
  covers(point: ClientPoint): boolean
  /** Whether an event on this element is meant for the scene, and not for an overlay. */
  takes(element: Element): boolean
  /** The element that takes the keyboard's focus for it, if any. */
  focusElement(): HTMLElement | undefined
  /** Where to pick for an event; nothing when a portal declines it. */
  locate(event: MouseEvent): CanvasPoint | undefined
}

/** What a `<Picking>` says about its target, read at each use. */
interface TargetSettings extends PickDefaults {
  keyboard: boolean
}

const RANKS = { foreignPicker: 0, portal: 1, canvas: 2, view: 3 }

/** `given` is `picker`, if that came from a `<PickProvider>`. */
export function layerTarget(
  layer: RootStore,
  picker: PointPicker,
  given: Picker | undefined,
  settings: { current: TargetSettings },
): PointerTarget {
  const { gl, previousRoot } = layer.getState()
  const canvas = gl.domElement
  return {
    picker: withDefaults(picker, settings),
    given,
    layer,
    canvas,
    document: canvas.ownerDocument,
    drawn: false,
    canPickSync: () => settings.current.engine === 'cpu' || (coreOf(picker)?.canPickSync ?? true),
    rank: () => RANKS[trackedElement(layer) ? 'view' : previousRoot ? 'portal' : 'canvas'],
    covers({ clientX, clientY }) {
      const { left, top, right, bottom } = (trackedElement(layer) ?? canvas).getBoundingClientRect()
      return clientX >= left && clientX < right && clientY >= top && clientY < bottom
    },
    takes(element) {
      const source: Element | undefined = rootOf(layer).getState().events.connected
      if (element === canvas || element === source || element === trackedElement(layer)) return true
      if (!source?.contains(element)) return false
      // Events fall through a canvas with `pointer-events: none` to its wrappers. A source that lies
      // over the canvas instead, as drei's ScrollControls does, is covered by panes of its own.
      return source.contains(canvas) ? element.contains(canvas) : element.parentNode === source
    },
    focusElement() {
      if (!settings.current.keyboard) return undefined
      return previousRoot ? trackedElement(layer) : canvas
    },
    locate(event) {
      // Under pointer lock, and in a portal shown on a texture, only R3F's `compute` knows the place.
      const remapped =
        canvas.ownerDocument.pointerLockElement || (remappingLayer(layer) && !trackedElement(layer))
      if (!remapped) return picker.toCanvas(event)
      return aim(layer, event) ? aimedPoint(layer, picker) : undefined
    },
  }
}

/** For a picker that does not tell its canvas, so that every canvas is its. */
export function foreignTarget(picker: Picker): PointerTarget {
  return {
    picker,
    given: picker,
    document: globalThis.document,
    drawn: true,
    canPickSync: () => false,
    rank: () => RANKS.foreignPicker,
    covers: () => true,
    takes: (element) => element.localName === 'canvas',
    focusElement: () => undefined,
    locate: (event) => picker.toCanvas(event),
  }
}
