import { useThree } from '@react-three/fiber'
import { useLayoutEffect, useMemo, useRef, useState, type ReactElement } from 'react'
import { DirectionalLight, Sphere, type Box3 } from 'three'
import type { Terrain } from '../../terrain/Terrain.ts'
import { TerrainObject } from '../../terrain/TerrainObject.ts'
import { frame } from './frame.ts'
import { useOrbitControls } from './useOrbitControls.ts'

/** From the terrain to the sun, which is low and from the side to bring out the relief. */
const SUN = [-0.85, 0.5, 0.2]

/** They follow new heights, a new size and the terrain's place. They ignore edits, or sculpting would move the camera. */
function useWorldBounds(terrain: Terrain): Box3 | undefined {
  const [bounds, setBounds] = useState<Box3>()
  const local = useRef<{ shape: string; box: Box3 }>(undefined)
  // After every render, since any prop may have moved or scaled the terrain.
  useLayoutEffect(() => {
    const measure = (): void => {
      const { generations, grids } = TerrainObject.stateOf(terrain).ground
      const shape = [generations.heights, grids.field.cellX, grids.field.cellZ].join()
      if (local.current?.shape !== shape) local.current = { shape, box: terrain.getBounds() }
      terrain.updateWorldMatrix(true, false)
      const next = local.current.box.clone().applyMatrix4(terrain.matrixWorld)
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
  const controls = useOrbitControls()
  const { near, far } = given
  const placed = given.position !== undefined

  useLayoutEffect(() => {
    if (!sphere) return
    const { size, invalidate } = get()
    const target = placed ? sphere.center : frame(camera, terrain, size.width / size.height || 1)
    controls.target.copy(target)
    Object.assign(controls, { maxDistance: sphere.radius * 50 })
    Object.assign(camera, { near: near ?? sphere.radius / 1000, far: far ?? sphere.radius * 100 })
    camera.updateProjectionMatrix()
    invalidate()
  }, [terrain, sphere, camera, controls, get, placed, near, far])

  if (!sphere || !sun) return undefined
  return (
    <>
      <hemisphereLight args={['#d6e4ff', '#6e6455', 0.9]} />
      <primitive object={sun} />
    </>
  )
}
