// What three draws, told by the flags that its renderers go by. A library's class may set them and lack the methods.
import { BatchedMesh, Material, Object3D } from 'three'
import type { BufferGeometry, InstancedBufferGeometry, Line, Mesh, Points, Sphere, Sprite } from 'three'

export type Drawn = Mesh | Line | Points | Sprite

export const isPoints = (object: Object3D): object is Points => (object as Points).isPoints === true
export const isLine = (object: Object3D): object is Line => (object as Line).isLine === true
export const isSprite = (object: Object3D): object is Sprite => (object as Sprite).isSprite === true
export const isBatched = (object: Object3D): object is BatchedMesh =>
  (object as BatchedMesh).isBatchedMesh === true

export function isDrawn(object: Object3D): object is Drawn {
  return (object as Mesh).isMesh === true || isPoints(object) || isLine(object) || isSprite(object)
}

export function hasInstances(geometry: BufferGeometry): geometry is InstancedBufferGeometry {
  return (geometry as InstancedBufferGeometry).isInstancedBufferGeometry === true
}

export function isWireframe(material: Material): boolean {
  return (material as { wireframe?: boolean }).wireframe === true
}

/** Without the gaps that a list of materials may have. */
export function listMaterials(materials: Material | Material[]): Material[] {
  return Array.isArray(materials) ? materials.filter(Boolean) : [materials]
}

/** The sphere by which three culls and sorts the object, once it has made one. */
export function cachedSphere(object: Drawn): Sphere | null {
  const { boundingSphere } = object as { boundingSphere?: Sphere | null }
  return boundingSphere === undefined ? object.geometry.boundingSphere : boundingSphere
}

export type RenderHook = 'onBeforeRender' | 'onAfterRender'

/** The hook, unless it is three's default. BatchedMesh's own only lists its members, which a pick does itself. */
export function ownHook(owner: Object3D | Material, name: RenderHook): (() => void) | undefined {
  const hookOf = (holder: object): (() => void) | undefined => Reflect.get(holder, name)
  const hook = hookOf(owner)
  const isDefault =
    hook === hookOf(Object3D.prototype) ||
    hook === hookOf(Material.prototype) ||
    hook === hookOf(BatchedMesh.prototype)
  return isDefault ? undefined : hook
}

export function isWithin(object: Object3D | null, root: Object3D): boolean {
  return object === root || (object !== null && isWithin(object.parent, root))
}
