import { OrbitControls } from '@react-three/drei'
import type { ReactElement } from 'react'

export interface StageProps {
  /** The point that the camera orbits. Default: the origin. */
  target?: [number, number, number]
  /** A CSS colour. Default: dark slate. */
  background?: string
}

/** A background, lights and the default orbit controls. It goes in the canvas and has nothing to pick. */
export function Stage({ target, background = '#222834' }: StageProps): ReactElement {
  return (
    <>
      <color attach="background" args={[background]} />
      <hemisphereLight args={['#e4edff', '#5a5148', 1.5]} />
      <directionalLight position={[4, 8, 6]} intensity={2} />
      <directionalLight position={[-6, 2, -3]} intensity={0.5} color="#9db8ff" />
      <OrbitControls makeDefault target={target} />
    </>
  )
}
