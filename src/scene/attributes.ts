import type { InstancedBufferAttribute, InstancedMesh } from 'three'
import { isOnCpu, type Attribute } from '../spatial/Vertices.ts'
import { isPoints, type Drawn } from './drawn.ts'

/** How many instances share each value of the attribute; undefined for one that goes by vertex. */
export function instancesPerValue(attribute: Attribute): number | undefined {
  return (('data' in attribute ? attribute.data : attribute) as InstancedBufferAttribute).meshPerAttribute
}

/** The attributes that go by item: by instance or, for points, by vertex. */
export function itemAttributes(object: Drawn): [string, Attribute][] {
  const { instanceMatrix, instanceColor } = object as Partial<InstancedMesh>
  const attributes = { instanceMatrix, instanceColor, ...object.geometry.attributes }
  return Object.entries<Attribute | null | undefined>(attributes).filter(
    (entry): entry is [string, Attribute] =>
      !!entry[1] && (isPoints(object) || !!instancesPerValue(entry[1])),
  )
}

/** Whether some items can be copied out. Arrays may have been freed after upload, or never have left the GPU. */
export function canGather(object: Drawn): boolean {
  if (object.geometry.indirect) return false
  // A shader finds a point's morphs by its vertex number.
  if (object.geometry.morphAttributes.position && isPoints(object)) return false
  return itemAttributes(object).every(([, attribute]) => isOnCpu(attribute))
}
