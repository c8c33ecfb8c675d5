import {
  Float32BufferAttribute,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Sphere,
  type Box3,
} from 'three'
import { MAX_PATCHES, patchIndexes } from '../ground/lod.ts'
import { PATCH_CELLS } from '../ground/quadtree.ts'
import { TerrainError } from '../TerrainError.ts'

export function notExportable(): TerrainError {
  return new TerrainError(
    'not-exportable',
    "A terrain's triangles exist only on the GPU, so it cannot be exported or serialized as it is. " +
      'Put new Mesh(terrain.toGeometry()) in its place, or keep it with saveTerrain(terrain).',
  )
}

/** Exporters read vertices one by one, and would take the template for the ground. Renderers take the whole array. */
class TemplatePositions extends Float32BufferAttribute {
  override getX(): never {
    throw notExportable()
  }
}

/** Hangs a strip that faces outwards from each side of the patch. A lower vertex's y is its side, from 1 to 4. */
function addSkirts(vertices: number[][], indexes: number[]): void {
  const last = PATCH_CELLS
  // West, east, north and south, each from left to right as seen from outside.
  const rims = [
    (along: number) => [0, along],
    (along: number) => [last, last - along],
    (along: number) => [last - along, 0],
    (along: number) => [along, last],
  ]
  rims.forEach((rim, side) => {
    const upper = Array.from({ length: last + 1 }, (_, along) => rim(along)).map(([x, z]) => {
      vertices.push([x, side + 1, z])
      return z * (last + 1) + x
    })
    const lower = vertices.length - upper.length
    for (let i = 0; i < last; i++)
      indexes.push(upper[i], lower + i, upper[i + 1], lower + i, lower + i + 1, upper[i + 1])
  })
}

/** One patch, in vertex numbers. The shader places an instance of it for each patch in view. */
export function createPatchTemplate(bounds: Box3, hasSkirts = false): InstancedBufferGeometry {
  const stride = PATCH_CELLS + 1
  const vertices = Array.from({ length: stride * stride }, (_, i) => [i % stride, 0, Math.floor(i / stride)])
  const indexes = patchIndexes()
  if (hasSkirts) addSkirts(vertices, indexes)
  const geometry = new InstancedBufferGeometry()
  geometry.setIndex(indexes)
  geometry.setAttribute('position', new TemplatePositions(vertices.flat(), 3))
  // Without normals, three shades flat.
  const normals = vertices.flatMap(() => [0, 1, 0])
  geometry.setAttribute('normal', new Float32BufferAttribute(normals, 3))
  const numbers = Float32Array.from({ length: MAX_PATCHES }, (_, i) => i)
  geometry.setAttribute('patchIndex', new InstancedBufferAttribute(numbers, 1))
  geometry.instanceCount = 0
  geometry.boundingBox = bounds
  geometry.boundingSphere = new Sphere()
  geometry.computeBoundingBox = geometry.computeBoundingSphere = () => undefined
  return geometry
}
