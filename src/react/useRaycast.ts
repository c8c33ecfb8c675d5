import { useThree } from '@react-three/fiber'
import { useMemo, type RefObject } from 'react'
import type { Object3D, Raycaster } from 'three'
import {
  raycastAll,
  raycastAny,
  raycastNearest,
  type RaycastAllOptions,
  type RaycastOptions,
} from '../raycast/index.ts'
import type { RayHit } from '../units/hit.ts'

/** The three ray queries, bound to one root. */
export interface RayQueries<T = unknown> {
  nearest: (raycaster: Raycaster, options?: RaycastOptions) => RayHit<T> | null
  any: (raycaster: Raycaster, options?: RaycastOptions) => boolean
  all: (raycaster: Raycaster, options?: RaycastAllOptions<T>) => RayHit<T>[]
}

/**
 * Ray queries over `root`, or else the scene, for use inside a canvas. A ref is read at each query, and
 * nothing is hit while it is empty. The functions keep their identity as long as `root` does.
 */
export function useRaycast<T = unknown>(
  root?: RefObject<Object3D | null | undefined> | Object3D | null,
): RayQueries<T> {
  const scene = useThree((state) => state.scene)
  return useMemo(() => {
    const objects = (): Object3D | Object3D[] =>
      root === undefined ? scene : ((root && 'isObject3D' in root ? root : root?.current) ?? [])
    return {
      nearest: (raycaster, options) => raycastNearest(raycaster, objects(), options),
      any: (raycaster, options) => raycastAny(raycaster, objects(), options),
      all: (raycaster, options) => raycastAll(raycaster, objects(), options),
    }
  }, [root, scene])
}
