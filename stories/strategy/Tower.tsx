import type { ThreeElements } from '@react-three/fiber'
import type { ReactElement } from 'react'

/** Metres, across its roof. */
export const TOWER_WIDTH = 11.2

/** A watchtower. With a `tint` it is the see-through one that is still being placed. */
export function Tower({ tint, ...props }: ThreeElements['group'] & { tint?: string }): ReactElement {
  const look = { transparent: Boolean(tint), opacity: tint ? 0.8 : 1, flatShading: true }
  return (
    <group {...props}>
      <mesh position-y={6}>
        <cylinderGeometry args={[4, 5, 16, 8]} />
        <meshLambertMaterial color={tint ?? '#e3dccd'} {...look} />
      </mesh>
      <mesh position-y={17.5}>
        <coneGeometry args={[TOWER_WIDTH / 2, 7, 8]} />
        <meshLambertMaterial color={tint ?? '#b4533a'} {...look} />
      </mesh>
    </group>
  )
}
