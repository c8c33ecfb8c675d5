import { BufferAttribute, InstancedBufferAttribute, InstancedBufferGeometry, Sphere, type Box3 } from 'three'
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
class TemplatePositions extends BufferAttribute {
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

interface TemplateArrays {
  indexes: Uint16Array
  positions: Float32Array
  normals: Float32Array
  patchNumbers: Float32Array
}

function createArrays(hasSkirts: boolean): TemplateArrays {
  const stride = PATCH_CELLS + 1
  const vertices = Array.from({ length: stride * stride }, (_, i) => [i % stride, 0, Math.floor(i / stride)])
  const indexes = patchIndexes()
  if (hasSkirts) addSkirts(vertices, indexes)
  return {
    indexes: Uint16Array.from(indexes),
    positions: Float32Array.from(vertices.flat()),
    // Without normals, three shades flat.
    normals: Float32Array.from(vertices.flatMap(() => [0, 1, 0])),
    patchNumbers: Float32Array.from({ length: MAX_PATCHES }, (_, i) => i),
  }
}

/** All tiles share these, since one is made in every few frames of a flight. */
let tileArrays: TemplateArrays | undefined

/** One patch, in vertex numbers. The shader places an instance of it for each patch in view. */
export function createPatchTemplate(bounds: Box3, isTile = false): InstancedBufferGeometry {
  const arrays = isTile ? (tileArrays ??= createArrays(true)) : createArrays(false)
  const geometry = new InstancedBufferGeometry()
  geometry.setIndex(new BufferAttribute(arrays.indexes, 1))
  geometry.setAttribute('position', new TemplatePositions(arrays.positions, 3))
  geometry.setAttribute('normal', new BufferAttribute(arrays.normals, 3))
  geometry.setAttribute('patchIndex', new InstancedBufferAttribute(arrays.patchNumbers, 1))
  geometry.instanceCount = 0
  geometry.boundingBox = bounds
  geometry.boundingSphere = new Sphere()
  geometry.computeBoundingBox = geometry.computeBoundingSphere = () => undefined
  return geometry
}
