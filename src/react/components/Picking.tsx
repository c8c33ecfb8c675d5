import { useStore, useThree } from '@react-three/fiber'
import {
  useContext,
  useEffect,
  useInsertionEffect,
  useLayoutEffect,
  useMemo,
  type ReactElement,
  type ReactNode,
} from 'react'
import type { Object3D } from 'three'
import { cpuEngine } from '../../picking/LazyCpuBackend.ts'
import type { PickEngine } from '../../picking/Picker.ts'
import { driveMeshEvents } from '../meshEvents/driveMeshEvents.ts'
import { gpuEvents } from '../meshEvents/lazyQueue.ts'
import { BackendContext, ProviderContext, ScopeContext, type WithBackend } from '../scope/context.ts'
import { createLayerPicker } from '../scope/layer.ts'
import { layerTarget } from '../scope/PointerTarget.ts'
import { createScope } from '../scope/Scope.ts'
import { checkChoice } from '../state/checkChoice.ts'
import { useLatest } from '../state/useLatest.ts'

export interface PickingProps {
  /** The engine of picks that name none. Default `'gpu'`. */
  engine?: PickEngine
  /** The tolerance of picks that name none, in CSS pixels up to 32. Default 0. */
  radius?: number
  /** Returns an object's owner, for picks that have no `groupBy` of their own. Default: no grouping. */
  groupBy?: (object: Object3D) => Object3D | null | undefined
  /** `'gpu'` fires `onClick` and the other R3F handlers on what is drawn. Default `'raycast'`: R3F's own way. */
  meshEvents?: 'raycast' | 'gpu'
  /** With GPU mesh events, objects that have no handler block those behind them. Default false, as in R3F. */
  blockEvents?: boolean
  /** False keeps the scene out of the tab order, with no keyboard cursor. Default true. */
  keyboard?: boolean
  children?: ReactNode
}

/** `<Picking>`, for the back end that an entry point has chosen. */
export function PickingWith({
  createBackend,
  engine,
  radius,
  groupBy,
  meshEvents = 'raycast',
  blockEvents = false,
  keyboard = true,
  children,
}: PickingProps & WithBackend): ReactElement {
  checkChoice('<Picking> meshEvents', meshEvents, ['raycast', 'gpu'])
  const layer = useStore()
  const scene = useThree((state) => state.scene)
  const provider = useContext(ProviderContext)
  const given = provider?.picker ?? undefined
  const outer = provider?.scope
  const settings = useLatest({ engine, radius, groupBy, meshEvents, blockEvents, keyboard })

  const { own, target, scope, eventLayer } = useMemo(() => {
    const picker = given ?? createLayerPicker(layer, scene, createBackend)
    const made = layerTarget(layer, picker, given, settings)
    return {
      own: given ? undefined : picker,
      target: made,
      scope: createScope(made, outer?.hover),
      eventLayer: { layer, target: made, settings },
    }
  }, [layer, scene, given, outer, settings, createBackend])

  // Unlike other effects, this one is not cleaned up by StrictMode, Suspense or Activity: only by removal.
  useInsertionEffect(() => () => own?.dispose(), [own])

  // Suspense cleans up layout effects, so a suspended scene takes no input. A change of `keyboard` is
  // announced by adding the target again.
  useLayoutEffect(() => scope.add(target), [scope, target, keyboard])
  useLayoutEffect(() => outer?.add(target), [outer, target, keyboard])
  // R3F's handlers are replaced before any controls listen, so that the two keep their order.
  useLayoutEffect(() => driveMeshEvents(eventLayer), [eventLayer])

  // Plain effects outlast a suspension, so the pointer's place is known when the scene is back.
  useEffect(() => scope.watchPage(target), [scope, target])
  useEffect(() => driveMeshEvents(eventLayer), [eventLayer])
  useEffect(() => scope.hover.refresh(), [scope, engine, radius, groupBy])
  useLayoutEffect(() => {
    if (engine === 'cpu') cpuEngine.preload()
    if (meshEvents === 'gpu') gpuEvents.preload()
  }, [engine, meshEvents])

  return (
    <BackendContext value={createBackend}>
      <ScopeContext value={scope}>{children}</ScopeContext>
    </BackendContext>
  )
}
