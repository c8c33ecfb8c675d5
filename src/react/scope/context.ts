import { createContext, useContext } from 'react'
import type { BackendFactory } from '../../picking/PickBackend.ts'
import type { Picker } from '../../picking/Picker.ts'
import type { Scope } from './Scope.ts'

/** The nearest `<Picking>` or `<PickProvider>`. */
export const ScopeContext = /* @__PURE__ */ createContext<Scope | null>(null)

/** The nearest `<PickProvider>`, and the picker that it was given. R3F carries contexts into its canvas. */
export const ProviderContext = /* @__PURE__ */ createContext<{ scope: Scope; picker?: Picker | null } | null>(
  null,
)

/** What an entry point hands to the components that need a back end. */
export interface WithBackend {
  createBackend: BackendFactory
}

/** The back end of the nearest `<Picking>`. */
export const BackendContext = /* @__PURE__ */ createContext<BackendFactory | null>(null)

export function useScope(caller: string): Scope {
  return useContext(ScopeContext) ?? refuseNoScope(caller)
}

export function refuseNoScope(caller: string): never {
  throw new Error(
    `${caller} must be used inside <PickableScene>, <Picking> or <PickProvider>. For a component beside the ` +
      `canvas, put <PickProvider> around both. drei's <Html> passes no context on: call the hook outside it.`,
  )
}
