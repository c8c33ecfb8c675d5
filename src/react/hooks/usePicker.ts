import { useContext, useSyncExternalStore } from 'react'
import type { Picker } from '../../picking/Picker.ts'
import { ProviderContext, useScope } from '../scope/context.ts'
import { wholePickerOf } from '../scope/wholePicker.ts'

/** The core picker, with the defaults of its `<Picking>`. Under a `<PickProvider>`, null until the canvas exists. */
export function usePicker(): Picker | null {
  const { subscribe, current } = useScope('usePicker')
  const target = useSyncExternalStore(subscribe, current, current)
  return useContext(ProviderContext)?.picker ?? (target ? wholePickerOf(target) : null)
}
