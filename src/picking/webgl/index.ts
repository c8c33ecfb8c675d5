// All that the entry points for WebGLRenderer take from this folder.
import { createPickerWith } from '../createPicker.ts'
import type { Picker, PickerOptions } from '../Picker.ts'
import { createWebGLBackend } from './WebGLBackend.ts'

export { createWebGLBackend }

/** Makes nothing on the GPU until its first pick. */
export function createPicker(options: PickerOptions): Picker {
  return createPickerWith(createWebGLBackend, options)
}
