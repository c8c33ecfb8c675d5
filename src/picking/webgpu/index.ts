// All that the entry points for WebGPURenderer take from this folder.
import { createPickerWith } from '../createPicker.ts'
import {
  createHighlightWith,
  type CreateHighlightOptions,
  type HighlightHandle,
} from '../highlight/createHighlight.ts'
import type { Picker, PickerOptions } from '../Picker.ts'
import { createWebGPUBackend } from './WebGPUBackend.ts'

export { createWebGPUBackend }

/** Makes nothing on the GPU until its first pick, which waits for `renderer.init()`. */
export function createPicker(options: PickerOptions): Picker {
  return createPickerWith(createWebGPUBackend, options)
}

/** `<Highlight>` without React. It adds an empty object to the scene, and is drawn whenever that scene is. */
export function createHighlight(options: CreateHighlightOptions): HighlightHandle {
  return createHighlightWith(createWebGPUBackend, options)
}
