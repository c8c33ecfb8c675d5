import { useLayoutEffect, useMemo, useState, type ReactElement, type ReactNode } from 'react'
import type { Picker } from '../../picking/Picker.ts'
import { ProviderContext, ScopeContext } from '../scope/context.ts'
import { createScope } from '../scope/Scope.ts'
import { targetOf } from '../scope/wholePicker.ts'

export interface PickProviderProps {
  /** Answers every pick below, as a fake does in a test. Default: that of the `<Picking>` under the pointer. */
  picker?: Picker | null
  children?: ReactNode
}

/** Goes above the canvas, so that the hooks also work in its DOM siblings, such as a sidebar. */
export function PickProvider({ picker, children }: PickProviderProps): ReactElement {
  const [scope] = useState(() => createScope())
  const provider = useMemo(() => ({ scope, picker }), [scope, picker])
  useLayoutEffect(() => (picker ? scope.add(targetOf(picker)) : undefined), [scope, picker])

  return (
    <ProviderContext value={provider}>
      <ScopeContext value={scope}>{children}</ScopeContext>
    </ProviderContext>
  )
}
