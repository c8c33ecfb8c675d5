import { Box3, MathUtils, Matrix4, Vector3, type OrthographicCamera, type PerspectiveCamera } from 'three'
import { coarseBlocks } from '../../terrain/ground/quadtree.ts'
import type { Terrain } from '../../terrain/Terrain.ts'
import { TerrainObject } from '../../terrain/TerrainObject.ts'

/** From the terrain to the camera. */
const VIEW = [0.22, 0.62, 0.9]

/** The share of the picture that the ground spans. */
const FILL = 0.96

/** Local boxes that hold the ground more tightly than its bounds, which a lone peak or holes leave mostly empty. */
function blocksOf(terrain: Terrain): Box3[] {
  const { field, quadtree } = TerrainObject.stateOf(terrain).ground.grids
  const blocks = coarseBlocks(field, quadtree)
  return blocks.length > 0 ? blocks : [terrain.getBounds()]
}

function cornersOf({ min, max }: Box3): Vector3[] {
  return Array.from(
    { length: 8 },
    (_, i) => new Vector3(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z),
  )
}

/** Along one axis of a view that widens by `spread` a unit: the middle of the points, and their half width at z = 0. */
function fit(points: Vector3[], axis: 'x' | 'y', spread: number): { middle: number; half: number } {
  const high = Math.max(...points.map((point) => point[axis] + point.z * spread))
  const low = Math.min(...points.map((point) => point[axis] - point.z * spread))
  return { middle: (high + low) / 2, half: (high - low) / 2 }
}

/** Puts the camera as near as it can be with all the ground in view. Returns the point to orbit. */
export function frame(
  camera: PerspectiveCamera | OrthographicCamera,
  terrain: Terrain,
  aspect: number,
): Vector3 {
  const ground = blocksOf(terrain)
    .flatMap(cornersOf)
    .map((corner) => corner.applyMatrix4(terrain.matrixWorld))
  const box = new Box3().setFromPoints(ground)
  const centre = box.getCenter(new Vector3())
  const back = new Vector3().fromArray(VIEW).normalize()
  const toWorld = new Matrix4().lookAt(back, new Vector3(), camera.up).setPosition(centre)
  const toView = toWorld.clone().invert()
  const points = ground.map((point) => point.applyMatrix4(toView))

  const spread = 'fov' in camera ? FILL * Math.tan((camera.fov * MathUtils.DEG2RAD) / 2) : 0
  const [across, up] = [fit(points, 'x', spread * aspect), fit(points, 'y', spread)]
  const half = Math.max(across.half / aspect, up.half)
  if (!('fov' in camera)) camera.zoom = (FILL * camera.top) / half
  const distance = spread > 0 ? half / spread : 2 * box.min.distanceTo(box.max)
  camera.position.set(across.middle, up.middle, distance).applyMatrix4(toWorld)
  const target = new Vector3(across.middle, up.middle, 0).applyMatrix4(toWorld)
  camera.lookAt(target)
  return target
}
