import { Box3, InstancedBufferAttribute, InstancedMesh, Matrix4, Sphere } from 'three'
import type { BufferAttribute, Mesh, Object3D } from 'three'
import type { Plant } from './Planting.ts'

/** Sets `matrix` to a plant's place, heading and size. */
export type Pose = (plant: Plant, matrix: Matrix4) => Matrix4

/** What is taken over from the model whenever it may have changed. */
const FOLLOWED = ['material', 'name', 'castShadow', 'receiveShadow', 'renderOrder', 'userData'] as const
/** Spare room, as a share of the plants and as a number, so that few edits need larger buffers. */
const [SPARE_SHARE, SPARE_COUNT] = [0.25, 64]
/** Ranges pile up while nothing is drawn, so past this many they become one. */
const MAX_RANGES = 64

/**
 * Instances are placed in 32 bits, so they are counted from an anchor: a plant that is at most this many spacings
 * from the newest. Otherwise they would tremble as the camera moves, far from a tiled terrain's origin.
 */
const ANCHOR_REACH = 2048

const matrix = /* @__PURE__ */ new Matrix4()
const sphere = /* @__PURE__ */ new Sphere()
const box = /* @__PURE__ */ new Box3()

function markStale(attribute: BufferAttribute, places: number[] | undefined): void {
  const { itemSize, count, updateRanges } = attribute
  attribute.needsUpdate = true
  if (places && updateRanges.length + places.length <= MAX_RANGES) {
    for (const place of places) attribute.addUpdateRange(place * itemSize, itemSize)
    return
  }
  attribute.clearUpdateRanges()
  attribute.addUpdateRange(0, count * itemSize)
}

/** One mesh of a model, drawn once for each plant. */
export class PlantMesh {
  readonly instances: InstancedMesh
  readonly #model: Mesh
  /** The model's matrix relative to a plant, its geometry, and that geometry's vertices, as they were copied. */
  readonly #copied: { offset: Matrix4; geometry: object; vertices: object }
  readonly #ids: InstancedBufferAttribute
  readonly #modelBounds: Sphere
  /** It only grows, so that an edit need not measure every plant. */
  readonly #bounds = new Box3()
  /** The square at which `instances` stands. */
  #anchor = { column: 0, row: 0 }

  constructor(model: Mesh, offset: Matrix4, plantCount: number) {
    const room = Math.ceil(plantCount * (1 + SPARE_SHARE)) + SPARE_COUNT
    this.#model = model
    this.#copied = { offset, geometry: model.geometry, vertices: model.geometry.attributes.position }
    // With a featureId, a plant keeps its pick key when its place in the list changes.
    this.#ids = new InstancedBufferAttribute(new Float32Array(room), 1)
    const geometry = model.geometry.clone().setAttribute('featureId', this.#ids)
    geometry.computeBoundingSphere()
    this.#modelBounds = geometry.boundingSphere!
    this.instances = new InstancedMesh(geometry, model.material, room)
    this.followModel()
  }

  /** Whether it can go on drawing this mesh for so many plants. */
  serves(model: Mesh, offset: Matrix4, plantCount: number): boolean {
    const copied = this.#copied
    const { geometry } = model
    const isSameShape = geometry === copied.geometry && geometry.attributes.position === copied.vertices
    return (
      model === this.#model && isSameShape && offset.equals(copied.offset) && plantCount <= this.#ids.count
    )
  }

  followModel(): void {
    const settings = Object.fromEntries(FOLLOWED.map((name) => [name, this.#model[name]]))
    Object.assign(this.instances, settings).layers.mask = this.#model.layers.mask
  }

  /** Writes the plants at these places of the list, or all of them. */
  write(plants: Plant[], pose: Pose, places?: number[]): void {
    const { instances } = this
    const hasMoved = this.#anchorNear(plants.at(-1))
    const held = hasMoved ? undefined : places?.filter((place) => place < plants.length)
    if (!held) this.#bounds.makeEmpty()
    for (const place of held ?? plants.keys()) {
      pose(plants[place], matrix).multiply(this.#copied.offset)
      matrix.elements[12] -= instances.position.x
      matrix.elements[14] -= instances.position.z
      instances.setMatrixAt(place, matrix)
      this.#ids.setX(place, plants[place].id)
      this.#bounds.union(sphere.copy(this.#modelBounds).applyMatrix4(matrix).getBoundingBox(box))
    }
    instances.count = plants.length
    instances.boundingBox = null
    instances.boundingSphere = this.#bounds.getBoundingSphere(new Sphere())
    markStale(instances.instanceMatrix, held)
    markStale(this.#ids, held)
  }

  dispose(): void {
    this.instances.removeFromParent()
    this.instances.geometry.dispose()
    this.instances.dispose()
  }

  /** Returns whether the anchor has moved, so that all plants have to be written again. */
  #anchorNear(plant: Plant | undefined): boolean {
    if (!plant) return false
    const { x, z, column, row } = plant
    const distance = Math.max(Math.abs(column - this.#anchor.column), Math.abs(row - this.#anchor.row))
    if (distance <= ANCHOR_REACH) return false
    this.#anchor = { column, row }
    this.instances.position.set(x, 0, z)
    // A pick may come before the next frame.
    this.instances.updateWorldMatrix(false, false)
    return true
  }
}

/** The shown meshes beneath `root`, each with its matrix relative to `root`. */
export function meshesOf(root: Object3D, above = new Matrix4()): { model: Mesh; offset: Matrix4 }[] {
  return root.children.flatMap((child) => {
    if (!child.visible) return []
    if (child.matrixAutoUpdate) child.updateMatrix()
    const offset = above.clone().multiply(child.matrix)
    const model = child as Mesh
    return [...(model.isMesh ? [{ model, offset }] : []), ...meshesOf(child, offset)]
  })
}
