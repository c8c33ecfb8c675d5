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

/** One patch, in vertex numbers. The shader places an instance of it for each patch in view. */
export function createPatchTemplate(bounds: Box3): InstancedBufferGeometry {
  const stride = PATCH_CELLS + 1
  const vertices = Array.from({ length: stride * stride }, (_, i) => [i % stride, 0, Math.floor(i / stride)])
  const geometry = new InstancedBufferGeometry()
  geometry.setIndex(patchIndexes())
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
