// What kind of thing an object draws, and what its units are.
import type {
  BatchedMesh,
  BufferGeometry,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  InstancedMesh,
  Line,
  Material,
  Mesh,
  Object3D,
  Points,
  Sprite,
} from 'three'
import { instanceCap } from '../spatial/threeInternals.ts'
import type { Attribute } from '../spatial/Vertices.ts'

export type Drawn = Mesh | Line | Points | Sprite

export const isPoints = (object: Object3D): object is Points => (object as Points).isPoints === true
export const isLine = (object: Object3D): object is Line => (object as Line).isLine === true
export const isSprite = (object: Object3D): object is Sprite => (object as Sprite).isSprite === true
export const isBatched = (object: Object3D): object is BatchedMesh =>
  (object as BatchedMesh).isBatchedMesh === true
export const isInstanced = (object: Object3D): object is InstancedMesh =>
  (object as InstancedMesh).isInstancedMesh === true

export function isDrawn(object: Object3D): object is Drawn {
  return (object as Mesh).isMesh === true || isPoints(object) || isLine(object) || isSprite(object)
}

export function hasInstances(geometry: BufferGeometry): geometry is InstancedBufferGeometry {
  return (geometry as InstancedBufferGeometry).isInstancedBufferGeometry === true
}

/** three's, three-stdlib's and drei's fat lines: one instance for each segment. */
export function isFatLine(geometry: BufferGeometry): boolean {
  return (
    hasInstances(geometry) && 'instanceStart' in geometry.attributes && 'instanceEnd' in geometry.attributes
  )
}

/** Its instances are segments or troika's glyphs, not units, and its `position` is only their template. */
export function isAssembled(geometry: BufferGeometry): boolean {
  return isFatLine(geometry) || (hasInstances(geometry) && 'aTroikaGlyphBounds' in geometry.attributes)
}

/** Drawn as lines or points, which a radius favours. */
export function isThin(object: Drawn, material: Material): boolean {
  return isPoints(object) || isLine(object) || isFatLine(object.geometry) || isWireframe(material)
}

/** A list of materials may have gaps. */
export function isWireframe(material: Material | null | undefined): boolean {
  return (material as { wireframe?: boolean } | null | undefined)?.wireframe === true
}

/** How many instances share each value of the attribute; undefined for one that goes by vertex. */
export function instancesPerValue(attribute: Attribute): number | undefined {
  return (('data' in attribute ? attribute.data : attribute) as InstancedBufferAttribute).meshPerAttribute
}

/** How many instances three draws; undefined for an object that has none. */
export function instanceCountOf(object: Drawn): number | undefined {
  const { geometry } = object
  if (isInstanced(object)) return object.count
  if (!hasInstances(geometry)) return undefined
  const lengths = Object.values(geometry.attributes).map(
    (attribute) => attribute.count * (instancesPerValue(attribute) ?? Infinity),
  )
  const count = Math.min(
    geometry.instanceCount,
    instanceCap(geometry)._maxInstanceCount ?? Math.min(...lengths),
  )
  return Number.isFinite(count) ? count : 0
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
  if (object.geometry.morphAttributes.position && isPoints(object)) return false
  return itemAttributes(object).every(([, attribute]) => attribute.array)
}
