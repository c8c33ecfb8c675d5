import type { RootStore } from '@react-three/fiber'
import type { CanvasPoint, Picker } from '../../picking/Picker.ts'
import { coreOf } from '../../picking/PickerCore.ts'
import type { PickDefaults } from '../../picking/request/toolRequest.ts'
import { aim, aimedPoint, remappingLayer, rootOf, trackedElement } from './layer.ts'

export interface ClientPoint {
  clientX: number
  clientY: number
}

/** A picker, and the part of the page where the pointer speaks to it. */
export interface PointerTarget {
  picker: Picker
  document: Document | undefined
  /** These two are absent for a picker that was handed to `<PickProvider>`. */
  layer?: RootStore
  canvas?: HTMLCanvasElement
  /** Until the first frame, world matrices are not set. */
  drawn: boolean
  /** Whether `pickSync` can answer. */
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
export interface TargetSettings extends PickDefaults {
  keyboard: boolean
}

const RANKS = { foreignPicker: 0, portal: 1, canvas: 2, view: 3 }

const targets = new WeakMap<Picker, PointerTarget>()

export function layerTarget(
  layer: RootStore,
  picker: Picker,
  settings: { current: TargetSettings },
): PointerTarget {
  const { gl, previousRoot } = layer.getState()
  const canvas = gl.domElement
  const target: PointerTarget = {
    picker,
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
  targets.set(picker, target)
  return target
}

/** The target of a `<Picking>`'s picker. Any other picker does not tell its canvas, so every canvas is its. */
export function targetOf(picker: Picker): PointerTarget {
  return (
    targets.get(picker) ?? {
      picker,
      document: globalThis.document,
      drawn: true,
      canPickSync: () => false,
      rank: () => RANKS.foreignPicker,
      covers: () => true,
      takes: (element) => element.localName === 'canvas',
      focusElement: () => undefined,
      locate: (event) => picker.toCanvas(event),
    }
  )
}
