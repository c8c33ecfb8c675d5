import { context, type RootState } from '@react-three/fiber'
import { useContext, useMemo, type RefObject } from 'react'
import type { Object3D, Raycaster } from 'three'
import {
  raycastAll,
  raycastAny,
  raycastNearest,
  type RaycastAllOptions,
  type RaycastOptions,
} from '../../raycast/index.ts'
import type { RayHit } from '../../units/hit.ts'
import { refuseNoScope, ScopeContext } from '../scope/context.ts'

/** The three ray queries, bound to one root. */
export interface RayQueries<T = unknown> {
  nearest: (raycaster: Raycaster, options?: RaycastOptions) => RayHit<T> | null
  any: (raycaster: Raycaster, options?: RaycastOptions) => boolean
  all: (raycaster: Raycaster, options?: RaycastAllOptions<T>) => RayHit<T>[]
}

/**
 * Ray queries over `root`, or else the scene of the canvas or `<PickProvider>` above. Nothing is hit while a
 * ref is empty or there is no scene yet. The functions keep their identity as long as `root` does.
 */
export function useRaycast<T = unknown>(
  root?: RefObject<Object3D | null | undefined> | Object3D | null,
): RayQueries<T> {
  const layer = useContext(context)
  const scope = useContext(ScopeContext)
  if (root === undefined && !layer && !scope) refuseNoScope('useRaycast')

  return useMemo(() => {
    const state = (): RootState | undefined => (layer ?? scope?.current()?.layer)?.getState()
    function objects(): Object3D | Object3D[] {
      if (root === undefined) return state()?.scene ?? []
      return (root && 'isObject3D' in root ? root : root?.current) ?? []
    }
    function withPlanes<Options extends RaycastOptions>(options: Options | undefined): Options | undefined {
      return options?.clipping
        ? { ...options, clippingPlanes: options.clippingPlanes ?? state()?.gl.clippingPlanes }
        : options
    }
    return {
      nearest: (raycaster, options) => raycastNearest(raycaster, objects(), withPlanes(options)),
      any: (raycaster, options) => raycastAny(raycaster, objects(), withPlanes(options)),
      all: (raycaster, options) => raycastAll(raycaster, objects(), withPlanes(options)),
    }
  }, [root, layer, scope])
}
