// three counts no edits of a matrix, so every separate mesh must be looked at for every query. This loop is
// where that time goes: it reads as little of a mesh as it can, and finds its geometry's sphere in one flat
// table instead of behind a WeakMap.
import { Mesh, type BufferAttribute, type BufferGeometry, type Object3D } from 'three'
import { stretchSquared } from './box.ts'
import type { Planes } from './Planes.ts'
import { verticesOf } from './Vertices.ts'

/** A class may set these and keep a plain mesh's `raycast`. */
type Flags = Record<'isInstancedMesh' | 'isSkinnedMesh' | 'isBatchedMesh', true>

/** Numbers in a row: the position attribute's id plus one, its version, a centre and a squared radius. */
const ROW = 6
const MOST_ROWS = 1 << 17

/** Rows by geometry id, which wraps around. It holds only numbers, so it keeps nothing alive. */
let spheres = new Float32Array(0)
/** The same memory, for the id and the version. */
let stamps = new Int32Array(0)

function fillRow(row: number, geometry: BufferGeometry): void {
  if (row >= spheres.length) {
    const grown = new Float32Array(Math.min(MOST_ROWS * ROW, 2 * (row + ROW)))
    grown.set(spheres)
    spheres = grown
    stamps = new Int32Array(grown.buffer)
  }
  // An interleaved attribute has no id, so its row never matches and is filled each time.
  const position = geometry.attributes.position as BufferAttribute
  stamps[row] = position.id + 1
  stamps[row + 1] = position.version
  const box = verticesOf(position)?.box
  spheres[row + 5] = box && !('isInstancedBufferGeometry' in geometry) ? 0 : NaN
  for (let axis = 0; box && axis < 3; axis++) {
    const center = (box[axis] + box[axis + 3]) / 2
    spheres[row + 2 + axis] = center
    // The margin covers float32 rounding of vertices that lie far from their own origin.
    spheres[row + 5] += (1.00001 * (box[axis + 3] - center) + 4e-6 * Math.abs(center)) ** 2
  }
}

/** The cheapest bound on how far a matrix stretches a length, squared: for a uniform scale, 3 times too large. */
function sumOfSquares(m: number[]): number {
  return (
    m[0] * m[0] +
    m[1] * m[1] +
    m[2] * m[2] +
    (m[4] * m[4] + m[5] * m[5] + m[6] * m[6]) +
    (m[8] * m[8] + m[9] * m[9] + m[10] * m[10])
  )
}

/**
 * Passes over plain, childless meshes that are sure to lie outside `planes`. Returns the place of the first
 * object from `start` on that needs a closer look, or the length of the list.
 *
 * `keepsToGeometry` is given where what is drawn counts, and tells whether a material draws nothing beyond its
 * geometry's triangles. Then a mesh with a render hook, which may move it, needs a closer look too.
 */
export function skipMisses(
  planes: Planes,
  objects: readonly Object3D[],
  start: number,
  keepsToGeometry?: (material: Mesh['material']) => boolean,
): number {
  const { values: p, slack, isRay } = planes
  // Of a ray, two planes that cross along it; of a frustum, two opposite sides. They are read one by one, since
  // taking an array apart by pattern leaves its numbers boxed, which doubles the time.
  const second = isRay ? 8 : 4
  const ux = p[0]
  const uy = p[1]
  const uz = p[2]
  const uw = isRay ? (p[3] - p[7]) / 2 : p[3]
  const vx = p[second]
  const vy = p[second + 1]
  const vz = p[second + 2]
  const vw = isRay ? (p[11] - p[15]) / 2 : p[7]
  const plainRaycast: unknown = Reflect.get(Mesh.prototype, 'raycast')
  const noHook: unknown = Reflect.get(Mesh.prototype, 'onBeforeRender')
  let geometry: BufferGeometry | undefined
  let plainMaterial: Mesh['material'] | undefined
  let centerX = 0
  let centerY = 0
  let centerZ = 0
  let radiusSquared = 0
  let offCenter = false
  for (let at = start; at < objects.length; at++) {
    const mesh = objects[at] as Mesh
    if (mesh.raycast !== plainRaycast || mesh.children.length > 0) return at
    // Asking the geometry for its morphs would be one more object to fetch, and nearly doubles the time.
    if (mesh.morphTargetInfluences !== undefined) return at
    if (keepsToGeometry !== undefined) {
      const { isInstancedMesh, isSkinnedMesh, isBatchedMesh } = mesh as Mesh & Partial<Flags>
      if (mesh.onBeforeRender !== noHook || isInstancedMesh || isSkinnedMesh || isBatchedMesh) return at
      if (mesh.material !== plainMaterial && !keepsToGeometry(mesh.material)) return at
      plainMaterial = mesh.material
    }
    if (mesh.geometry !== geometry) {
      geometry = mesh.geometry
      const position = geometry.attributes.position as BufferAttribute | undefined
      if (position === undefined) return at
      const row = (geometry.id & (MOST_ROWS - 1)) * ROW
      if (row >= stamps.length || stamps[row] !== position.id + 1 || stamps[row + 1] !== position.version) {
        fillRow(row, geometry)
      }
      centerX = spheres[row + 2]
      centerY = spheres[row + 3]
      centerZ = spheres[row + 4]
      radiusSquared = spheres[row + 5]
      offCenter = centerX !== 0 || centerY !== 0 || centerZ !== 0
    }

    const m = mesh.matrixWorld.elements
    if (m[15] !== 1) return at
    let x = m[12]
    let y = m[13]
    let z = m[14]
    if (offCenter) {
      x += m[0] * centerX + m[4] * centerY + m[8] * centerZ
      y += m[1] * centerX + m[5] * centerY + m[9] * centerZ
      z += m[2] * centerX + m[6] * centerY + m[10] * centerZ
    }
    const reachSquared = radiusSquared * sumOfSquares(m)
    const u = ux * x + uy * y + uz * z + uw
    const v = vx * x + vy * y + vz * z + vw
    if (isRay) {
      const gapSquared = u * u + v * v
      if (gapSquared > reachSquared || gapSquared > radiusSquared * stretchSquared(m)) continue
      return at
    }
    // The lesser of the two distances, with no branch to mispredict.
    const depth = (u + v - Math.abs(u - v)) / 2 + slack * (Math.abs(x) + Math.abs(y) + Math.abs(z))
    if (depth * Math.abs(depth) < -reachSquared) continue
    if (planes.touchesSphere(x, y, z, Math.sqrt(radiusSquared * stretchSquared(m)))) return at
  }
  return objects.length
}
