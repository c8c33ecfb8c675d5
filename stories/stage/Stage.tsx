import { OrbitControls } from '@react-three/drei'
import { useThree } from '@react-three/fiber'
import { useLayoutEffect, type ReactElement } from 'react'
import { PerspectiveCamera } from 'three'

interface StageProps {
  /** The point that the camera orbits. Default: the origin. */
  target?: [number, number, number]
  /** A CSS colour. Default: dark slate. */
  background?: string
}

/** Zooms out on a canvas that is taller than wide, which would cut off the sides of the scene. */
function useFitWidth(): void {
  const get = useThree((state) => state.get)
  const cameraId = useThree((state) => state.camera.id)
  const aspect = useThree(({ size }) => size.width / size.height)
  useLayoutEffect(() => {
    const { camera, invalidate } = get()
    if (!(camera instanceof PerspectiveCamera)) return
    camera.zoom = Math.min(1, aspect / 1.15)
    camera.updateProjectionMatrix()
    invalidate()
  }, [get, cameraId, aspect])
}

/** A background, lights and the default orbit controls. It goes in the canvas and has nothing to pick. */
export function Stage({ target, background = '#222834' }: StageProps): ReactElement {
  useFitWidth()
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
