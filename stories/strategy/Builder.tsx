import { useThree } from '@react-three/fiber'
import { useDeepPick, useHoverPick, type PickHit } from 'pickable-scene'
import { useRef, useState, type ReactElement } from 'react'
import type { Group, Object3D, Vector3 } from 'three'
import { Tower, TOWER_WIDTH } from './Tower.tsx'

interface BuilderProps {
  ground: Object3D
  /** The steepest ground that takes a tower, in degrees. */
  maxSlope: number
  /** Where towers already stand. */
  towers: Vector3[]
  onBuild: (place: Vector3) => void
}

/** A tower that follows the cursor over the ground, red where it cannot stand. A click builds it. */
export function Builder({ ground, maxSlope, towers, onBuild }: BuilderProps): ReactElement {
  const ghost = useRef<Group>(null!)
  const invalidate = useThree((state) => state.invalidate)
  const [allowed, setAllowed] = useState(false)
  const filter = (object: Object3D): boolean => object === ground

  function canBuild(hit?: PickHit | null): boolean {
    if (!hit?.terrain || hit.terrain.altitude <= 0 || hit.terrain.slope > maxSlope) return false
    return towers.every(({ x, z }) => Math.hypot(x - hit.point.x, z - hit.point.z) >= TOWER_WIDTH)
  }

  const hovered = useHoverPick({
    filter,
    onMove(hit) {
      if (hit) ghost.current.position.copy(hit.point)
      setAllowed(canBuild(hit))
      invalidate()
    },
  })
  useDeepPick(1, { filter, onPick: ([hit]) => canBuild(hit) && onBuild(hit.point) })

  return <Tower ref={ghost} visible={hovered !== null} tint={allowed ? '#8dffc0' : '#ff5c5c'} />
}
