// What R3F knows of an object, and the tests that decide whether a GPU pick or R3F's ray answers for it.
import type { EventHandlers, Instance, RootStore } from '@react-three/fiber'
import type { RefObject } from 'react'
import { BatchedMesh, InstancedMesh, Line, LOD, Mesh, Object3D, Points, SkinnedMesh, Sprite } from 'three'
import type { Camera, Material } from 'three'
import { listMaterials } from '../../scene/drawn.ts'
import { itemObjectsOf } from '../../scene/kinds/libraries.ts'
import { standingOf } from '../../scene/walkScene.ts'

export type HandlerName = keyof EventHandlers

export function instanceOf(object: Object3D): Instance | undefined {
  return (object as Instance<Object3D>['object']).__r3f
}

/** The nearest of an object and its ancestors that passes a test. */
export function closest(object: Object3D | null, test: (node: Object3D) => unknown): Object3D | undefined {
  for (let node = object; node; node = node.parent) if (test(node)) return node
  return undefined
}

/** The layer of an object, or of the nearest above it that R3F manages. */
export function layerOf(object: Object3D): RootStore | undefined {
  const managed = closest(object, instanceOf)
  return managed && instanceOf(managed)?.root
}

/** The object that draws this one: for a drei `<Instance>` its `<Instances>`, else itself. */
export function drawerOf(object: Object3D): Object3D {
  return (object as { instance?: RefObject<Object3D | undefined> }).instance?.current ?? object
}

export function materialsOf(object: Object3D): Material[] {
  const { material } = object as Partial<Mesh>
  return material ? listMaterials(material) : []
}

const THREES_KINDS = [Mesh, Object3D, InstancedMesh, BatchedMesh, SkinnedMesh, Points, Line, Sprite, LOD]

/** Whether `raycast` is other than the one that stands for what is drawn. */
export function overridesRaycast(object: Object3D): boolean {
  if (itemObjectsOf(object)) return false
  if ('isLineSegments2' in object || drawerOf(object) !== object) return Object.hasOwn(object, 'raycast')
  return !THREES_KINDS.some((kind) => object.raycast === kind.prototype.raycast)
}

/** Whether the object draws nothing, in any of the ways that people make an invisible hit area. */
export function isUnseen(object: Object3D, camera: Camera): boolean {
  const drawer = drawerOf(object)
  const materials = materialsOf(drawer)
  if (materials.length === 0) return false
  return (
    !drawer.layers.test(camera.layers) ||
    !standingOf(drawer, { layers: camera.layers, camera }).shown ||
    materials.every((m) => !m.visible || !m.colorWrite || (m.transparent && m.opacity < 0.01))
  )
}
