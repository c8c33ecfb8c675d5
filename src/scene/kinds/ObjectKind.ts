import type { Camera, Material, Matrix4, Object3D, Vector3 } from 'three'
import type { PickFrustum } from '../../spatial/PickFrustum.ts'
import type { Drawn } from '../drawn.ts'

/** What is left of an object after culling. Where a list is missing, all is drawn. */
export interface Survivors {
  /** Instances, members of a BatchedMesh, or points, in the order in which they are drawn. */
  items?: Uint32Array
  /** Triangles, by `faceIndex`. */
  faces?: Uint32Array
}

/** The pixels that a pick looks at, as culling needs to know them. */
export interface CullWindow {
  camera: Camera
  /** In drawing-buffer pixels. */
  viewportHeight: number
  pixelRatio: number
  /** What can reach the pixels if it is drawn up to `margin` pixels wider than its vertices. */
  frustum(margin: number): PickFrustum
  /** How far a point of this material reaches from its centre: so many pixels, plus so many world units. */
  pointReach(material: Material): { pixels: number; world: number }
  /** The factor by which a sprite of this material is scaled at a place in the world. */
  spriteScale(material: Material, place: Vector3): number
}

/**
 * All that picks, rays, regions, hover and highlights need to know about one kind of object.
 *
 * An object draws one or more _items_: instances, or members of a batch. They are numbered from 0.
 */
export interface ObjectKind<Subject extends Drawn = Drawn> {
  /** The field of a unit that tells its item. Missing where items are not units. */
  idField?: 'instanceId' | 'batchId'
  /** The attribute that holds each instance's id, where the class sorts or culls its own. */
  idAttribute?: string
  /** Whether the class looks its instances up by id, so that only the GPU knows them by their place. */
  itemsAreIds?: boolean
  /**
   * How the CPU finds its surface.
   * - `geometry`: from its triangles, segments or points.
   * - `sprite`, `fat line`: as three's shaders build those.
   * - `raycast`: it asks the object.
   */
  shape: 'geometry' | 'sprite' | 'fat line' | 'raycast'
  /** Whether all that it draws is one unit, whatever its instances and features. */
  isOneUnit?: boolean
  /** Fields that it is lent while a pick calls its render hook, so that the hook starts none of a frame's work. */
  quietFields?(object: Subject): object
  /** The object that it is drawn for, if that is another. Hits name that one, and rays pass over this one. */
  standsFor?(object: Subject): Object3D | undefined
  itemCount(object: Subject): number
  /** The most items that a render hook could make it draw. */
  itemCapacity(object: Subject): number
  /** Whether one of its items exists and is visible. */
  showsItem(object: Subject, item: number): boolean
  /** From an item's space to the object's. */
  placementOf(object: Subject, item: number, target: Matrix4): Matrix4
  /** All that it draws; undefined for nothing. */
  whole(object: Subject): Survivors | undefined
  /**
   * What of it may reach the window; undefined for nothing. It never drops what would be drawn there.
   * `padding` is how far shaders may move a vertex, in the geometry's units. It is finite.
   */
  cull(object: Subject, materials: Material[], window: CullWindow, padding: number): Survivors | undefined
}

export const WHOLE: Survivors = {}

/** What most kinds have in common: one item, which nothing is known about that would let it be culled. */
export const SINGLE_ITEM: ObjectKind = {
  shape: 'geometry',
  itemCount: () => 1,
  itemCapacity: () => 1,
  showsItem: () => true,
  placementOf: (_object, _item, target) => target.identity(),
  whole: () => WHOLE,
  cull: () => WHOLE,
}
