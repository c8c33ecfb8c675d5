import type { InstancedMesh } from 'three'
import { isMorphed, isSkinned, type Drawable } from '../spatial/pose.ts'
import { isOnCpu, type Attribute } from '../spatial/Vertices.ts'
import type { Drawn } from './drawn.ts'

const isOnGpuOnly = (attribute: Attribute | null | undefined): boolean => !!attribute && !isOnCpu(attribute)

/** Whether numbers that give the object its shape are on the GPU alone. */
export function isShapeOnGpuOnly(object: Drawn): boolean {
  const { attributes, index, morphAttributes } = object.geometry
  const { instanceMatrix } = object as Partial<InstancedMesh>
  if (isOnGpuOnly(attributes.position) || isOnGpuOnly(index) || isOnGpuOnly(instanceMatrix)) return true
  if (isSkinned(object as Drawable) && [attributes.skinIndex, attributes.skinWeight].some(isOnGpuOnly))
    return true
  return isMorphed(object as Drawable) && !!morphAttributes.position?.some(isOnGpuOnly)
}
