import { useDeepPick, type DeepPickOptions, type PickHit } from 'pickable-scene'
import { useState } from 'react'

/** The hits under the mouse or, since a finger cannot hover, under the last tap. */
export function useHoverOrTap<T>(depth: number, onPick?: DeepPickOptions<T>['onPick']): PickHit<T>[] {
  const [hits, setHits] = useState<PickHit<T>[]>([])
  const options: DeepPickOptions<T> = {
    onPick(found, event) {
      setHits(found)
      onPick?.(found, event)
    },
  }
  useDeepPick(depth, { ...options, on: 'hover' })
  useDeepPick(depth, { ...options, on: 'click' })
  return hits
}
