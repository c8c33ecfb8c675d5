import { OrbitControls } from '@react-three/drei'
import { useThree } from '@react-three/fiber'
import { useLayoutEffect, useMemo, useState, type ReactElement } from 'react'
import {
  Box3,
  DirectionalLight,
  Matrix4,
  Sphere,
  Vector3,
  type OrthographicCamera,
  type PerspectiveCamera,
} from 'three'
import type { Terrain } from '../../terrain/Terrain.ts'

/** From the terrain to the camera and to the sun, which is low and from the side to bring out the relief. */
const VIEW = [0.22, 0.62, 0.9]
const SUN = [-0.85, 0.5, 0.2]

/** The share of the picture that the terrain spans. */
const FILL = 0.94

/** Puts the camera as near as it can be, looking at the middle of `bounds`, with every corner in view. */
function frame(camera: PerspectiveCamera | OrthographicCamera, bounds: Box3, aspect: number): void {
  const { center, radius } = bounds.getBoundingSphere(new Sphere())
  const back = new Vector3().fromArray(VIEW).normalize()
  const toView = new Matrix4().lookAt(back, new Vector3(), camera.up).transpose()
  const half = bounds.getSize(new Vector3()).divideScalar(2)
  const corners = Array.from({ length: 8 }, (_, i) =>
    new Vector3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1).multiply(half).applyMatrix4(toView),
  )
  const reach = ({ x, y }: Vector3): number => Math.max(Math.abs(x) / aspect, Math.abs(y)) / FILL
  let distance = 3 * radius
  if ('fov' in camera) {
    const spread = Math.tan((camera.fov * Math.PI) / 360)
    distance = Math.max(...corners.map((corner) => corner.z + reach(corner) / spread))
  } else camera.zoom = camera.top / Math.max(...corners.map(reach))
  camera.position.copy(center).addScaledVector(back, distance)
  camera.lookAt(center)
}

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
  const { near, far } = given
  const placed = given.position !== undefined

  useLayoutEffect(() => {
    if (!bounds || !sphere) return
    const { size, invalidate } = get()
    if (!placed) frame(camera, bounds, size.width / size.height || 1)
    Object.assign(camera, { near: near ?? sphere.radius / 1000, far: far ?? sphere.radius * 100 })
    camera.updateProjectionMatrix()
    invalidate()
  }, [bounds, sphere, camera, get, placed, near, far])

  if (!sphere || !sun) return undefined
  return (
    <>
      <hemisphereLight args={['#d6e4ff', '#6e6455', 0.9]} />
      <primitive object={sun} />
      <OrbitControls
        makeDefault
        target={sphere.center}
        maxDistance={sphere.radius * 50}
        maxPolarAngle={Math.PI / 2}
      />
    </>
  )
}
