// All that the entry points for WebGPURenderer take from this folder.
import { createPickerWith } from '../createPicker.ts'
import type { Picker, PickerOptions } from '../Picker.ts'
import { createWebGPUBackend } from './WebGPUBackend.ts'

export { createWebGPUBackend }

/** Makes nothing on the GPU until its first pick, which waits for `renderer.init()`. */
export function createPicker(options: PickerOptions): Picker {
  return createPickerWith(createWebGPUBackend, options)
}
