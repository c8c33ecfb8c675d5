import { OrbitControls } from '@react-three/drei'
import { useThree } from '@react-three/fiber'
import { useLayoutEffect, useMemo, useRef, useState, type ComponentRef, type ReactElement } from 'react'
import { DirectionalLight, Sphere, type Box3 } from 'three'
import type { Terrain } from '../../terrain/Terrain.ts'
import { frame } from './frame.ts'

/** From the terrain to the sun, which is low and from the side to bring out the relief. */
const SUN = [-0.85, 0.5, 0.2]

function useWorldBounds(terrain: Terrain): Box3 | undefined {
  const [bounds, setBounds] = useState<Box3>()
  // After every render, since any prop may have moved or scaled the terrain.
  useLayoutEffect(() => {
    const measure = (): void => {
      terrain.updateWorldMatrix(true, false)
      const next = terrain.getBounds().applyMatrix4(terrain.matrixWorld)
      setBounds((old) => (old?.equals(next) ? old : next))
    }
    measure()
    terrain.addEventListener('change', measure)
    return () => terrain.removeEventListener('change', measure)
  })
  return bounds
}

function createSun({ center, radius }: Sphere): DirectionalLight {
  const sun = new DirectionalLight('#fff3e0', 3.2)
  sun.position
    .fromArray(SUN)
    .setLength(2 * radius)
    .add(center)
  sun.target.position.copy(center)
  sun.target.updateMatrixWorld()
  sun.castShadow = true
  sun.shadow.mapSize.setScalar(2048)
  sun.shadow.normalBias = radius / 700
  Object.assign(sun.shadow.camera, {
    left: -radius,
    right: radius,
    top: radius,
    bottom: -radius,
    near: radius,
    far: 3 * radius,
  })
  return sun
}

interface FramingProps {
  terrain: Terrain
  /** The user's own camera settings, which stay as they are. */
  given: { position?: unknown; near?: number; far?: number }
}

/** Light, orbit controls and a camera, all fitted to a terrain of any size. */
export function Framing({ terrain, given }: FramingProps): ReactElement | undefined {
  const get = useThree((state) => state.get)
  const camera = useThree((state) => state.camera)
  const bounds = useWorldBounds(terrain)
  const sphere = useMemo(() => bounds?.getBoundingSphere(new Sphere()), [bounds])
  const sun = useMemo(() => sphere && createSun(sphere), [sphere])
  useLayoutEffect(() => () => sun?.dispose(), [sun])
  const controls = useRef<ComponentRef<typeof OrbitControls>>(null)
  const { near, far } = given
  const placed = given.position !== undefined

  useLayoutEffect(() => {
    if (!sphere) return
    const { size, invalidate } = get()
    const target = placed ? sphere.center : frame(camera, terrain, size.width / size.height || 1)
    controls.current?.target.copy(target)
    Object.assign(camera, { near: near ?? sphere.radius / 1000, far: far ?? sphere.radius * 100 })
    camera.updateProjectionMatrix()
    invalidate()
  }, [terrain, sphere, camera, get, placed, near, far])

  if (!sphere || !sun) return undefined
  return (
    <>
      <hemisphereLight args={['#d6e4ff', '#6e6455', 0.9]} />
      <primitive object={sun} />
      <OrbitControls
        makeDefault
        ref={controls}
        maxDistance={sphere.radius * 50}
        maxPolarAngle={Math.PI / 2}
      />
    </>
  )
}
