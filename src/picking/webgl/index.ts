// All that the entry points for WebGLRenderer take from this folder.
import { createPickerWith } from '../createPicker.ts'
import {
  createHighlightWith,
  type CreateHighlightOptions,
  type HighlightHandle,
} from '../highlight/createHighlight.ts'
import type { Picker, PickerOptions } from '../Picker.ts'
import { includeHighlightPainter } from './includeHighlightPainter.ts'
import { createWebGLBackend } from './WebGLBackend.ts'

export { createWebGLBackend, includeHighlightPainter }

/** Makes nothing on the GPU until its first pick. */
export function createPicker(options: PickerOptions): Picker {
  return createPickerWith(createWebGLBackend, options)
}

/** `<Highlight>` without React. It adds an empty object to the scene, and is drawn whenever that scene is. */
export function createHighlight(options: CreateHighlightOptions): HighlightHandle {
  includeHighlightPainter()
  return createHighlightWith(createWebGLBackend, options)
}
